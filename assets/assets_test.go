package assets

import (
	"bytes"
	"image"
	"image/png"
	"testing"
)

func TestEachStateAndCountHasItsOwnIcon(t *testing.T) {
	states := []State{Idle, Working, Done, Failed, Waiting}
	shapes := map[string]bool{} // a template has one colour
	for _, s := range states {
		shapes[string(TrayTemplatePNG(s))] = true
	}
	if len(shapes) != len(states) {
		t.Errorf("%d states have %d shapes", len(states), len(shapes))
	}
	for _, icon := range []func(State, int) []byte{TrayPNG, TrayICO} {
		icons := map[string]bool{}
		for _, s := range states {
			for waiting := -1; waiting <= 200; waiting++ {
				icons[string(icon(s, waiting))] = true
			}
		}
		if want := len(states) + len("123456789+"); len(icons) != want {
			t.Errorf("there are %d icons, want %d", len(icons), want)
		}
	}
}

func TestLinuxIconsHaveNoHalfTransparentPixels(t *testing.T) {
	img, err := png.Decode(bytes.NewReader(TrayPNG(Waiting, 3)))
	if err != nil {
		t.Fatal(err)
	}
	pixels := img.(*image.NRGBA).Pix
	for i := 3; i < len(pixels); i += 4 {
		if alpha := pixels[i]; alpha != 0 && alpha != 255 {
			t.Fatalf("pixel %d has alpha %d, which systray would miscolour", i/4, alpha)
		}
	}
}

func TestFilesHaveTheirFormat(t *testing.T) {
	for magic, all := range map[string][][]byte{
		"\x89PNG":          {AppIconPNG(), BannerIconPNG()},
		"\x00\x00\x01\x00": {AppIconICO(), TrayICO(Idle, 0)},
		"icns":             {AppIconICNS()},
		"RIFF":             {AttentionWAV(), FinishedWAV()},
	} {
		for _, data := range all {
			if !bytes.HasPrefix(data, []byte(magic)) {
				t.Errorf("a file starts with %q, want %q", data[:4], magic)
			}
		}
	}
}
