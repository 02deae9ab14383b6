package server

import (
	"errors"
	"fmt"
	"net"
	"strings"

	"github.com/Microsoft/go-winio"
	"golang.org/x/sys/windows"

	"beckon/ipc"
)

// pipe is a listener together with the mutex that says who runs.
type pipe struct {
	net.Listener
	mutex windows.Handle
}

// Listen claims the address, or returns ErrRunning. Windows removes the pipe of an app that crashed.
func Listen() (net.Listener, error) {
	address, err := ipc.Address()
	if err != nil {
		return nil, err
	}
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return nil, err
	}
	name, err := windows.UTF16PtrFromString(`Global\` + strings.ReplaceAll(address, `\`, "_"))
	if err != nil {
		return nil, err
	}
	mutex, err := windows.CreateMutex(nil, false, name)
	if errors.Is(err, windows.ERROR_ALREADY_EXISTS) {
		_ = windows.CloseHandle(mutex)
		return nil, ErrRunning
	} else if err != nil {
		return nil, fmt.Errorf("cannot claim %s; if another account holds it, set BECKON_SOCKET: %w", address, err)
	}

	// The user owns the pipe, which the hook checks, and nobody else may open it.
	sid := user.User.Sid.String()
	listener, err := winio.ListenPipe(address, &winio.PipeConfig{
		SecurityDescriptor: "O:" + sid + "D:P(A;;GA;;;" + sid + ")",
		InputBufferSize:    64 << 10,
		OutputBufferSize:   64 << 10,
	})
	if err != nil {
		_ = windows.CloseHandle(mutex)
		return nil, fmt.Errorf("cannot listen on %s; if another account holds it, set BECKON_SOCKET: %w", address, err)
	}
	primeWine(address)
	return &pipe{Listener: listener, mutex: mutex}, nil
}

// primeWine uses up the listener's placeholder instance, on which a first client would hang under Wine.
// Windows refuses the call, because that instance is not listening.
func primeWine(address string) {
	name, _ := windows.UTF16PtrFromString(address)
	if client, err := windows.CreateFile(name, windows.GENERIC_READ|windows.GENERIC_WRITE, 0, nil, windows.OPEN_EXISTING, 0, 0); err == nil {
		_ = windows.CloseHandle(client)
	}
}

func (p *pipe) Close() error {
	defer windows.CloseHandle(p.mutex) //nolint:errcheck // nothing is left to do about it
	return p.Listener.Close()
}
