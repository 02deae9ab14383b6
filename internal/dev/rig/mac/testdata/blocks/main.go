// This program makes blocks at many depths, so that for some of them the goroutine's stack moves midway.
// It calls each block as the system would, and prints how many of the calls arrived.
package main

import (
	"fmt"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/ebitengine/purego"
	"github.com/ebitengine/purego/objc"

	"beckon/internal/sys/macos"
)

var calls atomic.Int64

func callBlockAt(depth int) {
	if depth > 0 {
		callBlockAt(depth - 1)
		return
	}
	block := macos.BlockOfBoolAndObject.New(func(_, object objc.ID) {
		if object == 2 {
			calls.Add(1)
		}
	})
	defer block.Release()
	words := *(**[3]uintptr)(unsafe.Pointer(&block))
	purego.SyscallN(words[2], uintptr(block), 1, 2) // the third word is the block's function
}

func main() {
	var group sync.WaitGroup
	for i := range 50_000 {
		group.Go(func() { callBlockAt(i % 500) })
	}
	group.Wait()
	fmt.Print(calls.Load())
}
