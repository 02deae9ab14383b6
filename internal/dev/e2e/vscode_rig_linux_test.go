package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"al.essio.dev/pkg/shellescape"

	"beckon/internal/dev/rig"
)

const (
	codeServerData    = ".local/share/code-server"
	codeServerAddress = "127.0.0.1:8080" // in a network of its own
)

// The keys that the tests press in the editor.
const (
	keyPanelTerminal  = "F6"
	keyEditorTerminal = "F7"
	keyTogglePanel    = "F8"
	keyNewFile        = "F9"
	keyChat           = "F4"
	keyRelaunch       = "F3"
	keyReload         = "F2"
	keyNextTerminal   = "F10"
)

// A codeServer is the real code-server, with Chromium for its windows. Both have a network with only loopback.
type codeServer struct {
	owner   *user // whose files and terminals it serves
	viewer  *user // on whose desktop its windows are
	network []string
	browser string
}

// installCodeServer gives the owner a code-server that has been used before, and is not running.
func installCodeServer(owner, viewer *user) *codeServer {
	t := owner.t
	rig.Need(t, "chromium", "unshare", "nsenter")
	programs := filepath.Join(os.Getenv("BECKON_TEST_CODE_SERVER"), "bin")
	rig.Need(t, filepath.Join(programs, "code-server"))

	holder := owner.Command("unshare", "--net", "sh", "-c", "ip link set lo up && touch network && exec sleep infinity")
	owner.Start(holder)
	rig.Eventually(t, "the network", func() bool { return owner.exists("network") })
	c := &codeServer{owner: owner, viewer: viewer, browser: "chromium"}
	c.network = []string{"nsenter", "--net", "--target", strconv.Itoa(holder.Process.Pid)}
	owner.writeScript(".local/bin/code-server", fmt.Sprintf("#!/bin/sh\nPATH=%s:$PATH exec %s code-server \"$@\"",
		shellescape.Quote(programs), shellescape.QuoteCommand(c.network)))

	keys := map[string]string{
		keyPanelTerminal:  "workbench.action.terminal.newInActiveWorkspace",
		keyEditorTerminal: "workbench.action.createTerminalEditor",
		keyTogglePanel:    "workbench.action.togglePanel",
		keyNewFile:        "workbench.action.files.newUntitledFile",
		keyRelaunch:       "workbench.action.terminal.relaunch",
		keyReload:         "workbench.action.reloadWindow",
		keyNextTerminal:   "workbench.action.terminal.focusNext",
		keyChat:           "chat.start",
	}
	var bindings []map[string]string
	var commands []string
	for key, command := range keys {
		bindings = append(bindings, map[string]string{"key": key, "command": command})
		commands = append(commands, command)
	}
	owner.Write(codeServerData+"/User/keybindings.json", string(must(json.Marshal(bindings))))
	owner.Write(codeServerData+"/User/settings.json", string(must(json.Marshal(map[string]any{
		"workbench.startupEditor":                      "none",
		"workbench.secondarySideBar.defaultVisibility": "hidden",
		"chat.disableAIFeatures":                       true,
		"terminal.integrated.gpuAcceleration":          "off",
		"terminal.integrated.commandsToSkipShell":      commands,
	}))))
	owner.Write(".bashrc", "echo >>~/shells")

	// This stands in for Claude's panel, which also runs the agent as a child of the window's extensions.
	// It also counts what the tests wait for, in files.
	owner.Write(codeServerData+"/extensions/test.chat-1.0.0/package.json", `{"name": "chat", "publisher": "test",
		"version": "1.0.0", "engines": {"vscode": "^1.75.0"}, "main": "main.js",
		"activationEvents": ["onStartupFinished"]}`)
	owner.Write(codeServerData+"/extensions/test.chat-1.0.0/main.js", `exports.activate = () => {
		const { commands, window } = require("vscode");
		const count = (name) => require("fs").appendFileSync(process.env.HOME + "/" + name, "\n");
		const countTerminal = (terminal) => terminal.processId.then(() => count("terminals"));
		count("activations");
		window.terminals.forEach(countTerminal);
		window.onDidOpenTerminal(countTerminal);
		commands.registerCommand("chat.start", () => {
			require("child_process").spawn(process.env.HOME + "/chat").stdin.write("say BASH touch x\n");
		});
	};`)
	return c
}

// startGroup runs a program in the editor's network, and ends it with its children when the test ends.
func (c *codeServer) startGroup(as *user, command ...string) {
	cmd := as.Command(c.network[0], append(c.network[1:], command...)...)
	cmd.Env = append(cmd.Env, "SHELL=/bin/bash")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	as.Start(cmd)
	as.t.Cleanup(func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) })
}

func (c *codeServer) start() {
	home := c.owner.Home
	c.startGroup(c.owner, filepath.Join(home, ".local/bin/code-server"), "--auth", "none",
		"--bind-addr", codeServerAddress, "--extensions-dir", filepath.Join(home, codeServerData, "extensions"),
		"--disable-workspace-trust", "--disable-telemetry", "--disable-update-check")
	rig.Eventually(c.owner.t, "code-server to listen", func() bool {
		return c.owner.Try(c.network[0], append(c.network[1:], "ss", "-Hltn", "src", codeServerAddress)...) != ""
	})
	c.owner.t.Cleanup(func() {
		c.viewer.Screenshot("vscode-end")
		if c.owner.t.Failed() {
			for _, b := range c.viewer.Banners() {
				c.owner.t.Log(b.Title+":", b.Body)
			}
		}
	})
}

// open shows a folder or a workspace of the owner's home in a new window, and returns that window.
func (c *codeServer) open(project string) (window string) {
	kind := "folder"
	name, isWorkspace := strings.CutSuffix(project, ".code-workspace")
	if isWorkspace {
		kind = "workspace"
	}
	before := c.owner.read("activations")
	url := fmt.Sprintf("http://%s/?%s=%s", codeServerAddress, kind, filepath.Join(c.owner.Home, project))
	// The slow stage runs as root, for whom Chromium has no sandbox.
	c.startGroup(c.viewer, c.browser, "--no-sandbox", "--test-type", "--no-first-run", "--disable-gpu",
		"--disable-background-networking", "--disable-component-update", "--password-store=basic",
		"--window-size=900,700", "--app="+url)
	rig.Eventually(c.viewer.t, "the window of "+project, func() bool {
		window = c.viewer.ActiveWindow()
		title := c.viewer.Try("xdotool", "getwindowname", window)
		return strings.HasPrefix(title, name) && strings.HasSuffix(title, "code-server")
	})
	rig.Eventually(c.viewer.t, "its extensions", func() bool { return c.owner.read("activations") != before })
	return window
}

// reload reloads the window that has the keyboard, and waits until it has that many terminals back.
func (c *codeServer) reload(terminals int) {
	c.owner.Write("terminals", "")
	c.press(keyReload)
	rig.Eventually(c.owner.t, "the reload", func() bool { return len(c.owner.read("terminals")) >= terminals })
}

func (c *codeServer) press(key string) { c.viewer.Run("xdotool", "sleep", "0.5", "key", key) }

func (c *codeServer) submit(line string) {
	c.viewer.Run("xdotool", "sleep", "1", "type", "--delay", "30", line)
	c.press("Return")
}

// newTerminal presses a key that opens a terminal, and waits for its shell.
func (c *codeServer) newTerminal(key string) {
	before := c.owner.read("shells")
	c.press(key)
	rig.Eventually(c.owner.t, "a new shell", func() bool { return c.owner.read("shells") != before })
}

// run types a command into the terminal that has the keyboard.
func (c *codeServer) run(command ...string) {
	c.owner.writeScript("next", "#!/bin/sh\nexec "+shellescape.QuoteCommand(command))
	c.submit("~/next")
}

// startClaude starts Claude Code in the terminal that has the keyboard.
func (c *codeServer) startClaude(project string) {
	c.run(c.owner.AgentCommand("claude", project, "--permission-mode", "default")...)
	c.viewer.awaitState(project, "idle")
	time.Sleep(2 * time.Second) // its first hook comes before it reads keys
}

// approveByClick clicks the banner of a project's request to touch x, and presses Enter in whatever that shows.
func (c *codeServer) approveByClick(project, window string) {
	u := c.viewer
	u.t.Helper()
	u.AwaitBanner(project, "touch x")
	u.ClickBanner()
	c.approveIn(project, window)
}

// approveIn presses Enter once the window is in front. Only the right terminal runs the project's command for that.
func (c *codeServer) approveIn(project, window string) {
	u := c.viewer
	u.t.Helper()
	rig.Eventually(u.t, "the window of "+project, func() bool { return u.ActiveWindow() == window })
	time.Sleep(2 * time.Second) // a remote window comes first, and its tab afterwards
	u.Screenshot("vscode-" + project)
	c.press("Return")
	rig.Eventually(u.t, "the command of "+project, func() bool { return c.owner.exists(project + "/x") })
}
