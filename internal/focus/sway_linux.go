package focus

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
)

// sway speaks the IPC of sway-ipc(7).
type sway struct{ socket string }

const swayRunCommand, swayGetTree = 0, 4

func openSway(ctx context.Context, sv *survey, env environment) desktop {
	return sv.ifAnswering(ctx, sway{env["SWAYSOCK"]})
}

func (sway) name() string { return "sway" }

func (d sway) call(ctx context.Context, kind uint32, payload string, reply any) error {
	const magic = "i3-ipc"
	request := binary.NativeEndian.AppendUint32([]byte(magic), uint32(len(payload)))
	request = append(binary.NativeEndian.AppendUint32(request, kind), payload...)
	body, err := exchange(ctx, d.socket, request, func(r io.Reader) ([]byte, error) {
		head := make([]byte, len(magic)+8)
		if _, err := io.ReadFull(r, head); err != nil {
			return nil, err
		}
		return io.ReadAll(io.LimitReader(r, int64(binary.NativeEndian.Uint32(head[len(magic):]))))
	})
	if err != nil {
		return err
	}
	return json.Unmarshal(body, reply)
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

func (n swayNode) windows() (windows []window) {
	if n.PID != 0 || n.Window != 0 {
		windows = append(windows, window{
			id: strconv.FormatInt(n.ID, 10), alias: aliasOf(n.Window), pid: n.PID, title: n.Name, active: n.Focused,
		})
	}
	for _, child := range slices.Concat(n.Nodes, n.Floating) {
		windows = append(windows, child.windows()...)
	}
	return windows
}

func (d sway) windows(ctx context.Context) ([]window, error) {
	var root swayNode
	err := d.call(ctx, swayGetTree, "", &root)
	return root.windows(), err
}

func (d sway) raise(ctx context.Context, w window) error {
	var results []struct {
		Success bool
		Error   string
	}
	if err := d.call(ctx, swayRunCommand, "[con_id="+w.id+"] focus", &results); err != nil {
		return err
	}
	if len(results) != 1 || !results[0].Success {
		return fmt.Errorf("sway answered %+v", results)
	}
	return nil
}
