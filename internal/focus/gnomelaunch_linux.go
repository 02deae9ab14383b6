package focus

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"io"
	"path/filepath"
)

// launchToken asks GNOME for an activation token as GTK's launchers do, with
// gtk_shell1.notify_launch. A click on the menu and a hotkey bring none.
func launchToken(ctx context.Context, env environment) (string, error) {
	const display, registry, listed, shell, launched = 1, 2, 3, 4, 5 // objects, numbered by the client
	const sync, getRegistry, bind, notifyLaunch = 0, 1, 0, 3         // requests
	const shellInterface, shellVersion = "gtk_shell1", 3

	socket := env["WAYLAND_DISPLAY"]
	if !filepath.IsAbs(socket) {
		socket = filepath.Join(env["XDG_RUNTIME_DIR"], socket)
	}
	conn, err := dial(ctx, socket)
	if err != nil {
		return "", err
	}
	defer conn.Close()
	w := waylandConn{conn, bufio.NewReader(io.LimitReader(conn, maxReply))}

	var global []byte // the shell's number in the registry
	w.send(display, getRegistry, waylandWord(registry))
	w.send(display, sync, waylandWord(listed))
	err = w.readUntil(listed, func(object uint32, args []byte) {
		if object == registry && len(args) > 4 && bytes.HasPrefix(args[4:], waylandString(shellInterface)) {
			global = args[:4]
		}
	})
	if err != nil || global == nil {
		return "", errors.Join(errors.New("the desktop does not offer "+shellInterface), err)
	}
	token := "beckon-" + rand.Text()
	w.send(registry, bind, global, waylandString(shellInterface), waylandWord(shellVersion), waylandWord(shell))
	w.send(shell, notifyLaunch, waylandString(token))
	w.send(display, sync, waylandWord(launched))
	if err := w.readUntil(launched, func(uint32, []byte) {}); err != nil {
		return "", err
	}
	return token, nil
}

// waylandConn frames messages: the object, then the size and opcode in one word, then the arguments.
type waylandConn struct {
	out io.Writer
	in  io.Reader
}

// send leaves a failure for the next read to report.
func (w waylandConn) send(object, opcode uint32, args ...[]byte) {
	body := bytes.Join(args, nil)
	_, _ = w.out.Write(bytes.Join([][]byte{waylandWord(object), waylandWord(uint32(8+len(body))<<16 | opcode), body}, nil))
}

func (w waylandConn) readUntil(callback uint32, event func(object uint32, args []byte)) error {
	for {
		var head struct{ Object, SizeAndOpcode uint32 }
		if err := binary.Read(w.in, binary.NativeEndian, &head); err != nil {
			return err
		}
		args := make([]byte, max(head.SizeAndOpcode>>16, 8)-8)
		if _, err := io.ReadFull(w.in, args); err != nil || head.Object == callback {
			return err
		}
		event(head.Object, args)
	}
}

func waylandWord(n uint32) []byte { return binary.NativeEndian.AppendUint32(nil, n) }

// waylandString is the length, the text and a NUL, padded to whole words.
func waylandString(text string) []byte {
	return append(append(waylandWord(uint32(len(text)+1)), text...), make([]byte, 4-len(text)%4)...)
}
