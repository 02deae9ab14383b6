package rig

import (
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"time"
)

// StartBus starts a bus on this socket that activates no services, and returns its address.
func (a *Account) StartBus(socket string) string {
	a.T.Helper()
	address := "unix:path=" + socket
	config := a.Write(filepath.Base(socket)+".conf", `<busconfig><type>session</type><listen>`+address+`</listen>
		<policy context="default">
		<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
		</policy></busconfig>`)
	a.Start(a.Command("dbus-daemon", "--nofork", "--config-file", config))
	Eventually(a.T, "the bus", func() bool {
		_, err := os.Stat(socket)
		return err == nil
	})
	return address
}

// HasName reports whether a program has this name on the session bus.
func (a *Account) HasName(name string) bool {
	const daemon = "org.freedesktop.DBus"
	return a.Try("busctl", "--user", "call", daemon, "/", daemon, "NameHasOwner", "s", name) == "b true"
}

// AwaitName waits until a program has this name on the session bus.
func (a *Account) AwaitName(name string) {
	a.T.Helper()
	Eventually(a.T, name+" on the bus", func() bool { return a.HasName(name) })
}

// StartGroup starts a program whose helpers must end with it. They end with stop, or with the test.
func (a *Account) StartGroup(cmd *exec.Cmd) (stop func()) {
	a.T.Helper()
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setpgid = true
	exited := a.Start(cmd)
	stop = sync.OnceFunc(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM) // lets it remove its X11 socket
		select {
		case <-exited:
		case <-time.After(3 * time.Second):
		}
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		<-exited
	})
	a.T.Cleanup(stop)
	return stop
}
