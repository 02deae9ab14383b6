package agent

import "testing"

func TestAPatchShowsItsFilesAndItsSize(t *testing.T) {
	for patch, want := range map[string]string{
		"*** Begin Patch\n*** Update File: a.go\n@@\n x\n-y\n+z\n+w\n*** End Patch\n": "Edit: a.go · +2 −1",
		"*** Add File: /shop/b.go\n+*** Delete File: c\n":                             "Edit: b.go · new · +1",
		"*** Delete File: /etc/c\n*** Update File: d\n-x\n":                           "Edit: /etc/c · delete, d · −1",
		"rm x": "",
	} {
		if got := patchLine(patch, "/shop"); got != want {
			t.Errorf("patchLine(%q) = %q, want %q", patch, got, want)
		}
	}
}
