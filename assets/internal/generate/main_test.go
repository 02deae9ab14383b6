package main

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"
)

// content is the samples of a sound, or the pixels of every image in a file. The bytes themselves
// vary with Go's compressor, and with the last digit of a processor's arithmetic.
func content(t *testing.T, name string, data []byte) (values []int) {
	if filepath.Ext(name) == ".wav" {
		for ; len(data) >= 2; data = data[2:] {
			values = append(values, int(int16(binary.LittleEndian.Uint16(data))))
		}
		return values
	}
	const signature = "\x89PNG\r\n\x1a\n"
	for _, rest := range bytes.Split(data, []byte(signature))[1:] {
		img, err := png.Decode(bytes.NewReader(append([]byte(signature), rest...)))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for _, value := range img.(*image.NRGBA).Pix {
			values = append(values, int(value))
		}
	}
	return values
}

func TestFilesAreCurrent(t *testing.T) {
	const folder = "../../files"
	generated := generate()
	if stored, _ := os.ReadDir(folder); len(stored) != len(generated) {
		t.Errorf("%d files are stored, and the generator makes %d", len(stored), len(generated))
	}
	for name, data := range generated {
		stored, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
		got, want := content(t, name, stored), content(t, name, data)
		same := len(want) > 0 && len(got) == len(want)
		for i := 0; same && i < len(want); i++ {
			same = max(got[i]-want[i], want[i]-got[i]) <= 1
		}
		if !same {
			t.Errorf("%s is out of date; run go generate ./assets", name)
		}
	}
}
