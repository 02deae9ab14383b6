package layout

import (
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"beckon/internal/dev/rig"
)

// layers lists the product's packages from the top down, each with those of Beckon's that it may import.
// A name that ends in a slash stands for all below it, and "*" for any that come later in the list.
var layers = []struct{ name, imports string }{
	{"cmd/beckon", "*"},
	{"cmd/beckon-hook", "ipc hookenv version"},
	{"cmd/beckon-inbox", "inbox control"},
	{"app", "*"},
	{"doctor", "*"},
	{"selftest", "*"},

	{"installer", "extension agent hookfile appfiles control remote store " +
		"sys/paths assets version sys/macos selftest/step"},
	{"extension", "focus/desktop focus/query focus/terminal ipc text sys/ version"},
	{"appfiles", "assets notices version sys/macos"},

	{"output", "alert assets config session notify output/push"},
	{"output/push", ""},

	{"inbox", "control session text deadline inbox/"},
	{"inbox/page", "control session inbox/styled"},
	{"inbox/styled", ""},
	{"trust", "agent focus/terminal session sys/proc text"},
	{"watch", "agent session focus hold server text sys/proc sys/filewatch"},
	{"hold", "ipc"},
	{"remote", "control session store text sys/paths"},
	{"statusbar", "control session text"},
	{"control", "ipc text session notify sys/proc version"},
	{"server", "ipc sys/peer sys/filewatch"},
	{"ipc", "sys/peer"},
	{"agent", "session hookfile text"},
	{"hookfile", ""},

	{"config", "session sound sys/paths"},
	{"notify", "assets text version sound presence sys/ selftest/step"},
	{"tray", "assets text sys/ selftest/step"},
	{"assets", ""},
	{"sound", "presence sys/macos"},

	{"launch", "focus focus/ session sys/macos"},
	{"focus", "focus/ session hookenv sys/ selftest/step"},
	{"focus/terminal", "focus/desktop focus/editor focus/query session sys/"},
	{"focus/editor", "focus/query"},
	{"focus/desktop", "focus/query sys/"},
	{"focus/query", "sys/"},
	{"presence", "session sys/ selftest/step"},

	{"store", "session"},

	{"menu", "session action deadline text"},
	{"alert", "session action deadline text"},
	{"board", "session deadline text"},

	{"sys/proc", "session"},
	{"sys/bus", "sys/filewatch"},
	{"sys/filewatch", ""},
	{"sys/macos", "sys/paths"},
	{"sys/gsettings", ""},
	{"sys/console", ""},
	{"sys/uia", ""},
	{"sys/paths", ""},
	{"sys/peer", ""},
	{"sys/reconnect", ""},
	{"sys/traywindow", ""},
	{"sys/x11", ""},

	{"session", "deadline text"},
	{"action", ""},
	{"deadline", ""},
	{"text", ""},
	{"selftest/step", ""},
	{"hookenv", ""},
	{"version", ""},
	{"notices", ""},
}

// pure packages link nothing that could reach outside the process.
var pure = []string{"menu", "alert", "board", "session", "action", "deadline", "text", "agent"}

var impure = []string{"os/exec", "net", "github.com/godbus/dbus/v5", "github.com/jezek/xgb"}

type goPackage struct {
	name          string
	imports, deps []string
}

// productPackages lists those of Beckon's packages that its programs link on that system.
func productPackages(t *testing.T, system string) (packages []goPackage) {
	if runtime.GOOS == "windows" {
		if _, err := exec.LookPath("go"); err != nil {
			t.Skip("there is no go, as under Wine")
		}
	}
	const format = `{{.ImportPath}}|{{join .Imports " "}}|{{join .Deps " "}}`
	list := exec.Command("go", "list", "-deps", "-f", format, "./cmd/...")
	list.Dir = rig.Root()
	list.Env = append(os.Environ(), "GOOS="+system, "CGO_ENABLED=0")
	for line := range strings.Lines(rig.Must(t, list)) {
		fields := strings.Split(line, "|")
		name, isOurs := shortName(fields[0])
		if !isOurs {
			continue
		}
		p := goPackage{name: name, deps: strings.Fields(fields[2])}
		for path := range strings.FieldsSeq(fields[1]) {
			if imported, isOurs := shortName(path); isOurs {
				p.imports = append(p.imports, imported)
			}
		}
		packages = append(packages, p)
	}
	return packages
}

func shortName(path string) (name string, isOurs bool) {
	name, isOurs = strings.CutPrefix(path, "beckon/")
	return strings.TrimPrefix(name, "internal/"), isOurs
}

func layerOf(name string) int {
	return slices.IndexFunc(layers, func(l struct{ name, imports string }) bool { return l.name == name })
}

func mayImport(from int, name string) bool {
	allows := func(pattern string) bool {
		return pattern == "*" || pattern == name || strings.HasSuffix(pattern, "/") && strings.HasPrefix(name, pattern)
	}
	return layerOf(name) > from && slices.ContainsFunc(strings.Fields(layers[from].imports), allows)
}

func TestImportsPointDownTheTable(t *testing.T) {
	linked := map[string]bool{}
	for _, system := range []string{"linux", "darwin", "windows"} {
		for _, p := range productPackages(t, system) {
			linked[p.name] = true
			layer := layerOf(p.name)
			if layer < 0 {
				t.Errorf("%s: the programs link %s, which is not in the table", system, p.name)
				continue
			}
			for _, name := range p.imports {
				if !mayImport(layer, name) {
					t.Errorf("%s: %s may not import %s", system, p.name, name)
				}
			}
			for _, dep := range impure {
				if slices.Contains(pure, p.name) && slices.Contains(p.deps, dep) {
					t.Errorf("%s: %s is to be pure, but links %s", system, p.name, dep)
				}
			}
		}
	}
	for _, l := range layers {
		if !linked[l.name] {
			t.Errorf("%s is in the table, but no program links it", l.name)
		}
	}
}
