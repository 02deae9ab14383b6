package e2e

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"beckon/internal/rig"
)

// inClone runs go in a clone of the last commit, and deletes the clone.
func inClone(t *testing.T, env []string, args ...string) {
	t.Helper()
	rig.Need(t, "git")
	if _, err := os.Stat(filepath.Join(rig.Root(), ".git")); err != nil {
		rig.Missing(t, "the source tree is not a git repository")
	}
	clone := t.TempDir()
	rig.Must(t, exec.Command("git", "clone", "--quiet", "--depth=1", "file://"+rig.Root(), clone))
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env = clone, append(os.Environ(), env...)
	rig.Must(t, cmd)
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}
}

// doTheMainJob installs with the program, is called by the real Claude Code, clicks through and uninstalls.
// Every program starts with the words in enter. It returns the settings as they were while installed.
func (u *user) doTheMainJob(program string, claude []string, enter ...string) (settings string) {
	command := func(args ...string) *exec.Cmd {
		words := slices.Concat(enter, []string{program}, args)
		return u.Command(words[0], words[1:]...)
	}
	u.t.Cleanup(func() { _ = command("quit").Run() })
	rig.Must(u.t, command("install"))
	settings = u.read(".claude/settings.json")
	u.AwaitRow("No sessions")

	pane := u.StartPane(slices.Concat(enter, claude)...)
	pane.Await("❯")
	terminal := u.OpenXterm(pane.AttachCommand()...)
	u.OpenXterm("cat")
	pane.Submit("BASH touch x")
	u.AwaitBanner("api · needs permission", "Bash: touch x")
	u.ClickRow("api · needs permission")
	rig.Eventually(u.t, "the session's terminal", func() bool { return u.ActiveWindow() == terminal })

	rig.Must(u.t, command("uninstall"))
	if left := u.read(".claude/settings.json"); strings.Contains(left, "beckon") || command("status").Run() == nil {
		u.t.Errorf("after the uninstall the app still runs, or the settings hold %s", left)
	}
	return settings
}

func TestGoInstallWorksWithTheCheckoutDeleted(t *testing.T) {
	u := newDesktopUser(t)
	claude := u.AgentCommand("claude", "api", "--permission-mode", "default")
	bin := filepath.Join(u.Home, "go", "bin")
	inClone(t, []string{"GOBIN=" + bin}, "install", "./cmd/...")
	u.doTheMainJob(filepath.Join(bin, "beckon"), claude)
}

// installPrivately has dpkg install into a copy-on-write /usr that only one mount
// namespace sees, and returns the words that run a program in there.
func (u *user) installPrivately(deb string) (enter []string) {
	holder := u.Command("unshare", "--mount", "sh", "-ec", `
		mount -t tmpfs tmpfs "$1"
		mkdir "$1/upper" "$1/work" "$1/db"
		mount -t overlay overlay -o "lowerdir=/usr,upperdir=$1/upper,workdir=$1/work" /usr
		dpkg --admindir="$1/db" --log=/dev/null --install "$2" >/dev/null
		echo ready
		exec cat`, "sh", rig.ShortDir(u.t), deb)
	holder.Stderr = os.Stderr
	_, _ = holder.StdinPipe() // the namespace lasts as long as this is open
	out, _ := holder.StdoutPipe()
	u.Start(holder)
	if !bufio.NewScanner(out).Scan() {
		u.t.Fatal("the package was not installed")
	}
	return []string{"nsenter", "--mount", "--target", strconv.Itoa(holder.Process.Pid)}
}

func TestPackagesWorkWithTheCheckoutDeleted(t *testing.T) {
	u := newDesktopUser(t)
	claude := u.AgentCommand("claude", "api", "--permission-mode", "default")
	rig.Need(t, "dpkg", "rpm", "nsenter", "desktop-file-validate")
	if exec.Command("unshare", "--mount", "true").Run() != nil {
		rig.Missing(t, "only root can make a mount namespace")
	}
	inClone(t, nil, "run", "./internal/release", "-out", u.Home, "-version", "1.2.3", "linux/"+runtime.GOARCH)
	name := "beckon_1.2.3_linux_" + runtime.GOARCH

	if checked := u.Run("sha256sum", "--check", "SHA256SUMS"); strings.Count(checked, ": OK") != 3 {
		t.Errorf("the checksums cover:\n%s", checked)
	}
	u.Run("tar", "-xf", name+".tar.gz")
	if got := u.Run(filepath.Join(u.Home, name, "beckon"), "version"); got != "beckon 1.2.3" {
		t.Errorf("the archive's program is %q", got)
	}
	listed := u.Run("rpm", "--dbpath", rig.ShortDir(t), "--query", "--package", "--queryformat", `[%{FILEMODES:perms} %{FILENAMES}\n]`, name+".rpm")
	for _, want := range []string{"r-x /usr/bin/beckon\n", "r-x /usr/bin/beckon-hook", "r-- /usr/share/applications/beckon.desktop", "site-functions/_beckon"} {
		if !strings.Contains(listed, want) {
			t.Errorf("the .rpm lacks %q:\n%s", want, listed)
		}
	}

	enter := u.installPrivately(filepath.Join(u.Home, name+".deb"))
	u.Run(enter[0], append(enter[1:], "sh", "-exc", `
		cd /usr/share
		desktop-file-validate applications/beckon.desktop
		grep -x Exec=/usr/bin/beckon applications/beckon.desktop
		grep -q PNG icons/hicolor/256x256/apps/beckon.png
		for shell in bash fish zsh; do beckon completion $shell | cmp - $shell*/*completions*/*beckon*; done`)...)
	if settings := u.doTheMainJob("/usr/bin/beckon", claude, enter...); !strings.Contains(settings, `"/usr/bin/beckon-hook"`) {
		t.Errorf("the hooks do not use the package's program, so an upgrade would miss them:\n%s", settings)
	}
}
