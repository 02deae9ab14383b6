//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"beckon/internal/dev/rig"
)

// tools plays Apple's tools: it notes each command, and makes the file that the real one would.
type tools struct {
	release  *macRelease
	verdict  string
	commands []string
}

func newTools(t *testing.T, identity, notary string) *tools {
	apple := &tools{verdict: "Accepted"}
	apple.release = &macRelease{out: t.TempDir(), identity: identity, notary: notary, run: apple.run}
	return apple
}

func (apple *tools) run(cmd *exec.Cmd) ([]byte, error) {
	r := apple.release
	line := strings.Join(cmd.Args, " ")
	if cmd.Args[0] == "go" {
		cmd.Env = cmd.Env[len(os.Environ()):]
		line = "go build with " + strings.Join(cmd.Env[:2], " ")
	}
	line = strings.NewReplacer(r.zip(), "ZIP", r.scratch+"/", "", r.out+"/", "").Replace(line)
	apple.commands = append(apple.commands, line)
	if cmd.Args[0] == "lipo" || cmd.Args[0] == "ditto" {
		return nil, os.WriteFile(cmd.Args[len(cmd.Args)-1], []byte(line), 0o600)
	}
	return []byte(`{"id": "1234", "status": "` + apple.verdict + `"}`), nil
}

var building = []string{
	"go build with GOARCH=amd64 CGO_ENABLED=1",
	"go build with GOARCH=arm64 CGO_ENABLED=1",
	"lipo -create amd64/beckon arm64/beckon -output beckon",
	"lipo -create amd64/beckon-hook arm64/beckon-hook -output beckon-hook",
	"lipo -create amd64/beckon-inbox arm64/beckon-inbox -output beckon-inbox",
}

func (apple *tools) wantAfterBuilding(t *testing.T, want ...string) {
	t.Helper()
	if err := apple.release.write(); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(slices.Concat(building, want), apple.commands); diff != "" {
		t.Error(diff)
	}
}

func TestWithoutCredentialsTheAppIsSignedAdHoc(t *testing.T) {
	apple := newTools(t, "", "")
	apple.wantAfterBuilding(t,
		"codesign --force --sign - Beckon.app/Contents/MacOS/beckon-hook",
		"codesign --force --sign - Beckon.app/Contents/MacOS/beckon-inbox",
		"codesign --force --sign - Beckon.app",
		"codesign --verify --deep --strict Beckon.app",
		"ditto -c -k --keepParent Beckon.app ZIP",
	)
	rig.Need(t, "shasum")
	check := exec.Command("shasum", "-a", "256", "-c", apple.release.zip()+".sha256")
	check.Dir = apple.release.out
	rig.Must(t, check)
}

func TestWithCredentialsTheZipHoldsTheStapledApp(t *testing.T) {
	const signing = "codesign --force --sign ID --timestamp --options runtime "
	newTools(t, "ID", "PROFILE").wantAfterBuilding(t,
		signing+"Beckon.app/Contents/MacOS/beckon-hook",
		signing+"Beckon.app/Contents/MacOS/beckon-inbox",
		signing+"--entitlements entitlements.plist Beckon.app",
		"codesign --verify --deep --strict Beckon.app",
		"ditto -c -k --keepParent Beckon.app upload.zip",
		"xcrun notarytool submit upload.zip --keychain-profile PROFILE --wait --output-format json",
		"xcrun stapler staple Beckon.app",
		"ditto -c -k --keepParent Beckon.app ZIP",
	)
}

func TestARejectedAppLeavesNoZip(t *testing.T) {
	apple := newTools(t, "ID", "PROFILE")
	if err := apple.release.write(); err != nil {
		t.Fatal(err)
	}
	apple.verdict = "Invalid"
	if err := apple.release.write(); err == nil || !strings.Contains(err.Error(), "notarytool log 1234") {
		t.Errorf("got %v", err)
	}
	if left, _ := filepath.Glob(filepath.Join(apple.release.out, "*.zip*")); len(left) > 0 {
		t.Errorf("left: %q", left)
	}
}

func TestNotarisingNeedsAnIdentity(t *testing.T) {
	apple := newTools(t, "", "PROFILE")
	err := apple.release.write()
	if err == nil || !strings.Contains(err.Error(), identityVariable) || len(apple.commands) > 0 {
		t.Errorf("got %v after %q", err, apple.commands)
	}
}
