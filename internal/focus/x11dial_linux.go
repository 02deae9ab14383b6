package focus

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"os"
	"regexp"
	"syscall"

	"github.com/jezek/xgb"
)

// dialX11 connects to a display of this machine. xgb's own dialler has no
// timeout, follows DISPLAY to other hosts, and knows only the app's XAUTHORITY.
func dialX11(ctx context.Context, env environment) (*xgb.Conn, error) {
	local := regexp.MustCompile(`^(?:unix)?:(\d+)(?:\.\d+)?$`).FindStringSubmatch(env["DISPLAY"])
	if local == nil {
		return nil, errors.New("DISPLAY names no local display")
	}
	socket := "/tmp/.X11-unix/X" + local[1]
	conn, err := dial(ctx, socket)
	if err != nil {
		if conn, err = dial(ctx, "@"+socket); err != nil {
			return nil, err
		}
	}
	xgb.Logger.SetOutput(io.Discard) // it reports every closed connection
	cookie := x11Cookie(cmp.Or(env["XAUTHORITY"], os.ExpandEnv("$HOME/.Xauthority")), local[1])
	x, err := xgb.NewConnNet(&greetedConn{conn, x11Greeting(cookie)})
	if err == nil {
		context.AfterFunc(ctx, x.Close)
	}
	return x, err
}

// greetedConn sends its own greeting in place of the first write.
type greetedConn struct {
	net.Conn
	greeting []byte
}

func (c *greetedConn) Write(data []byte) (int, error) {
	if c.greeting == nil {
		return c.Conn.Write(data)
	}
	_, err := c.Conn.Write(c.greeting)
	c.greeting = nil
	return len(data), err
}

const x11CookieKind = "MIT-MAGIC-COOKIE-1"

// x11Greeting is the connection setup of protocol 11.0, little-endian.
func x11Greeting(cookie string) []byte {
	if cookie == "" {
		return []byte{'l', 0, 11, 0, 0, 0, 0, 0, 0, 0, 0, 0}
	}
	head := []byte{'l', 0, 11, 0, 0, 0, byte(len(x11CookieKind)), 0, byte(len(cookie)), 0, 0, 0}
	return append(head, x11CookieKind+"\x00\x00"+cookie...)
}

// x11Cookie finds a display's cookie in an authority file. Each entry is a
// family and four counted strings: host, display, kind and cookie.
func x11Cookie(path, display string) (cookie string) {
	// Opening a named pipe would wait for a writer.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	if err != nil {
		return ""
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	data, _ := io.ReadAll(io.LimitReader(file, 1<<20))
	host, _ := os.Hostname()
	for len(data) > 2 {
		data = data[2:]
		var entry [4]string
		for i := range entry {
			if len(data) < 2 || len(data) < 2+int(binary.BigEndian.Uint16(data)) {
				return cookie
			}
			end := 2 + int(binary.BigEndian.Uint16(data))
			entry[i], data = string(data[2:end]), data[end:]
		}
		usable := (entry[1] == display || entry[1] == "") && entry[2] == x11CookieKind && len(entry[3]) == 16
		// Another host's entry will do if there is no better: the name changes with the network.
		if usable && (cookie == "" || entry[0] == host) {
			cookie = entry[3]
		}
	}
	return cookie
}
