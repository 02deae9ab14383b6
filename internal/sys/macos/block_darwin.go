package macos

import (
	"structs"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
	"github.com/ebitengine/purego/objc"
)

// A BlockType makes Objective-C blocks of one signature, by copying a template that lives on Go's heap.
// Never use objc.NewBlock: it copies from the goroutine's stack, and crashes if the stack moves meanwhile.
type BlockType struct{ template func() *blockLayout }

// The types of block, by their arguments. None returns anything.
var (
	BlockOfNothing       = newBlockType("v@?")
	BlockOfObject        = newBlockType("v@?@")
	BlockOfBoolAndObject = newBlockType("v@?B@")
)

// blockLayout and blockDescriptor follow https://clang.llvm.org/docs/Block-ABI-Apple.html.
type blockLayout struct {
	_          structs.HostLayout
	isa        objc.Class
	flags, _   uint32
	invoke     uintptr
	descriptor *blockDescriptor
}

type blockDescriptor struct {
	_             structs.HostLayout
	_, size       uintptr
	copy, dispose uintptr
	signature     *byte
}

// blockFuncs has the function of each block that has not been freed.
var blockFuncs sync.Map

// New returns a block that calls f, and that the caller must release.
// Of the two arguments, f may use only those that are objects in this type of block.
func (t BlockType) New(f func(first, second objc.ID)) objc.Block {
	block := objc.Block(unsafe.Pointer(t.template())).Copy()
	blockFuncs.Store(block, f)
	return block
}

func invokeBlock(block objc.Block, first, second objc.ID) {
	f, _ := blockFuncs.Load(block)
	f.(func(first, second objc.ID))(first, second)
}

func newBlockType(signature string) BlockType {
	const hasCopyDispose, hasSignature = 1 << 25, 1 << 30
	return BlockType{sync.OnceValue(func() *blockLayout {
		return &blockLayout{
			isa:    objc.GetClass("__NSStackBlock__"),
			flags:  hasCopyDispose | hasSignature,
			invoke: purego.NewCallback(invokeBlock),
			descriptor: &blockDescriptor{
				size:      unsafe.Sizeof(blockLayout{}),
				copy:      purego.NewCallback(func(_, _ objc.Block) {}),
				dispose:   purego.NewCallback(func(block objc.Block) { blockFuncs.Delete(block) }),
				signature: unsafe.StringData(signature + "\x00"),
			},
		}
	})}
}
