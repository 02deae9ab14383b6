// Beckon's extension for VS Code and its kin. It tells the app which terminals this window has, and shows one when
// the app asks. It reads nothing that a terminal holds, and types nothing into one.
"use strict";

const vscode = require("vscode");
const { Link, appAddress } = require("./link");

/** VS Code has this command from version 1.128 on. */
const focusWindow = "workbench.action.focusWindow";

/** This window, as the app sees it. */
class Window {
  /** @type {Map<vscode.Terminal, number>} the first process of each terminal */
  processes = new Map();
  activeTab = vscode.window.tabGroups.activeTabGroup.activeTab;
  switches = 0;
  raises = false;
  shown = 0;
  link = new Link(appAddress(), (order) => this.show(order));

  /** Sends the app a Report, which is declared in internal/focus/editor. */
  report() {
    const { activeTerminal, state } = vscode.window;
    const project = vscode.workspace.workspaceFile ?? vscode.workspace.workspaceFolders?.[0]?.uri;
    this.link.send({
      process: process.pid,
      terminals: [...this.processes.values()],
      active: activeTerminal && this.processes.get(activeTerminal),
      focused: state.focused,
      switches: this.switches,
      product: vscode.env.appName,
      name: vscode.workspace.name,
      path: project?.scheme === "file" ? project.fsPath : undefined,
      raises: this.raises,
      shown: this.shown,
    });
  }

  /** @param {vscode.Terminal} terminal */
  async noteOpened(terminal) {
    const pid = await terminal.processId;
    // A terminal that another extension draws has no process.
    if (pid && pid > 0 && vscode.window.terminals.includes(terminal)) {
      this.processes.set(terminal, pid);
      this.report();
    }
  }

  /** @param {vscode.Terminal} terminal */
  noteClosed(terminal) {
    this.processes.delete(terminal);
    this.report();
  }

  noteTabs() {
    const { activeTab } = vscode.window.tabGroups.activeTabGroup;
    if (activeTab !== this.activeTab) {
      this.activeTab = activeTab;
      this.switches++;
      this.report();
    }
  }

  /** @param {import("./link").Order} order */
  async show(order) {
    for (const [terminal, pid] of this.processes) {
      if (pid === order.terminal) {
        terminal.show(false);
      }
    }
    // Only an open window answers this. Its extensions can outlive it, as when a browser is closed.
    const commands = await vscode.commands.getCommands(true);
    this.raises = commands.includes(focusWindow);
    if (this.raises) {
      await vscode.commands.executeCommand(focusWindow);
    }
    this.shown = order.id;
    this.report();
  }
}

/** @param {vscode.ExtensionContext} context */
exports.activate = (context) => {
  const own = new Window();
  const { window, workspace } = vscode;
  context.subscriptions.push(
    own.link,
    window.onDidOpenTerminal((terminal) => own.noteOpened(terminal)),
    window.onDidCloseTerminal((terminal) => own.noteClosed(terminal)),
    window.onDidChangeActiveTerminal(() => own.report()),
    window.onDidChangeWindowState(() => own.report()),
    window.tabGroups.onDidChangeTabs(() => own.noteTabs()),
    window.tabGroups.onDidChangeTabGroups(() => own.noteTabs()),
    workspace.onDidChangeWorkspaceFolders(() => own.report()),
  );
  window.terminals.forEach((terminal) => own.noteOpened(terminal));
  own.report();
};
