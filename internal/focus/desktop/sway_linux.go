package desktop

import (
	"bufio"
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"

	"beckon/internal/focus/query"
)

var swayKind = Kind{Env: []string{"SWAYSOCK"}, Open: openSway}

// sway speaks the IPC of sway-ipc(7).
type sway struct {
	cache  *query.Cache
	socket string
}

const (
	swayMagic      = "i3-ipc"
	swayRunCommand = 0
	swaySubscribe  = 2
	swayGetTree    = 4
)

func openSway(ctx context.Context, cache *query.Cache, env query.Env) Desktop {
	return ifAnswering(ctx, cache, sway{cache, env["SWAYSOCK"]})
}

func (sway) Name() string { return "sway" }

func swayRequest(kind uint32, payload string) []byte {
	request := binary.NativeEndian.AppendUint32([]byte(swayMagic), uint32(len(payload)))
	request = binary.NativeEndian.AppendUint32(request, kind)
	return append(request, payload...)
}

func (d sway) call(ctx context.Context, kind uint32, payload string, reply any) error {
	request := swayRequest(kind, payload)
	body, err := d.cache.Exchange(ctx, query.Peer{Name: d.Name(), Address: d.socket}, request, readSwayReply)
	if err != nil {
		return err
	}
	return json.Unmarshal(body, reply)
}

func readSwayReply(r io.Reader) ([]byte, error) {
	head := make([]byte, len(swayMagic)+8)
	if _, err := io.ReadFull(r, head); err != nil {
		return nil, err
	}
	size := binary.NativeEndian.Uint32(head[len(swayMagic):])
	return io.ReadAll(io.LimitReader(r, int64(size)))
}

type swayNode struct {
	ID       int64
	PID      int
	Name     string
	Focused  bool
	Window   int64 // under Xwayland
	Nodes    []swayNode
	Floating []swayNode `json:"floating_nodes"`
}

func (n swayNode) windows() []Window {
	var windows []Window
	if n.PID != 0 || n.Window != 0 {
		windows = append(windows, Window{
			ID: strconv.FormatInt(n.ID, 10), Alias: AliasOf(n.Window), PID: n.PID, Title: n.Name, Active: n.Focused,
		})
	}
	for _, child := range slices.Concat(n.Nodes, n.Floating) {
		windows = append(windows, child.windows()...)
	}
	return windows
}

func (d sway) Windows(ctx context.Context) ([]Window, error) {
	var root swayNode
	err := d.call(ctx, swayGetTree, "", &root)
	return root.windows(), err
}

// Follow also subscribes to workspaces, because a move to an empty one focuses no window.
func (d sway) Follow(ctx context.Context, changed func()) error {
	conn, err := query.Dial(ctx, d.socket)
	if err != nil {
		return err
	}
	if _, err := conn.Write(swayRequest(swaySubscribe, `["window", "workspace"]`)); err != nil {
		return err
	}
	messages := bufio.NewReader(conn)
	for {
		body, err := readSwayReply(messages)
		if err != nil {
			return err
		}
		var message struct {
			Success bool // in the reply to the request
			Change  string
		}
		if err := json.Unmarshal(body, &message); err != nil {
			return err
		}
		if message.Success || slices.Contains([]string{"focus", "close", "move"}, message.Change) {
			changed()
		}
	}
}

func (d sway) Raise(ctx context.Context, w Window) error {
	var results []struct {
		Success bool
		Error   string
	}
	if err := d.call(ctx, swayRunCommand, "[con_id="+w.ID+"] focus", &results); err != nil {
		return err
	}
	if len(results) != 1 || !results[0].Success {
		return fmt.Errorf("sway answered %+v", results)
	}
	return nil
}
