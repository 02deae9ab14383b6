package installer

import (
	"os"
	"strings"
	"testing"
)

const pluginFile = ".config/opencode/plugins/beckon.js"

var opencodeOnly = Options{Agent: "opencode", HooksOnly: true}

func agentCalled(name string) Agent {
	for _, a := range Agents() {
		if a.Name == name {
			return a
		}
	}
	return Agent{}
}

func TestAFileInAFolderOfItsOwnIsPutBack(t *testing.T) {
	for name, folder := range map[string]string{"opencode": ".config/opencode/plugins", "copilot": ".copilot/hooks"} {
		u := newUser(t)
		u.install(Options{Agent: name, HooksOnly: true})
		path := u.settings(name).Path
		content := u.read(path)
		u.must(removeTree(u.path(folder)))
		if lost := agentCalled(name).Lost; len(lost) != 1 || lost[0].Path != path {
			t.Fatalf("%s has lost %+v", name, lost)
		}
		u.install(Options{Agent: name, Restore: true, HooksOnly: true})
		if a := agentCalled(name); len(a.Lost) > 0 || !a.Connected || u.read(path) != content {
			t.Errorf("after the restore: %+v", a)
		}
	}
}

func TestAnOlderPluginIsRenewed(t *testing.T) {
	u := newUser(t)
	u.mentions(strings.Join(u.install(opencodeOnly).Notes, "\n"), "no network")
	plugin := u.read(u.path(pluginFile))
	u.write(pluginFile, strings.ReplaceAll(plugin+"// older\n", "\n", "\r\n"))
	u.mentions(strings.Join(u.install(opencodeOnly).Steps, "\n"), "Updated")
	if u.read(u.path(pluginFile)) != plugin {
		t.Error("the older plugin is still there")
	}
}

func TestThePluginGoesAlsoWithoutTheRecord(t *testing.T) {
	u := newUser(t)
	u.install(opencodeOnly)
	u.must(os.Remove(recordPath()))
	u.uninstall()
	if exists(u.path(pluginFile)) {
		t.Error("the plugin is still there")
	}
}

func TestAUsersPluginOfTheSameNameIsLeftAlone(t *testing.T) {
	u := newUser(t)
	u.write(pluginFile, "export const Mine = async () => ({});\n")
	before := u.tree()
	u.installFails(opencodeOnly, "not Beckon's plugin", "nothing was changed")
	u.uninstall()
	u.expectTree(before)
}
