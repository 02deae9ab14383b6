package ipc

import (
	"hash/fnv"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// An old hook finds a new app only while the digest stays the same.
func TestDigestIsFNV1a(t *testing.T) {
	sum := fnv.New64a()
	_, _ = sum.Write([]byte("/home/zoë"))
	if got, want := digest("/home/zoë"), strconv.FormatUint(sum.Sum64(), 16); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEachHomeHasOneAddressOfItsOwn(t *testing.T) {
	long := "/home/" + strings.Repeat("x", 200)
	homes := map[string]string{}
	for _, home := range []string{"/home/a", "/home/b", long + "a", long + "b"} {
		address, err := homeAddress(home)
		if other, taken := homes[address]; err != nil || taken || len(address) > 103 {
			t.Errorf("%s gives %q, %v; it is also that of %q", home, address, err, other)
		}
		homes[address] = home
		if again, _ := homeAddress(home + string(filepath.Separator)); again != address {
			t.Errorf("with a last slash, %s gives %q and not %q", home, again, address)
		}
	}
}
