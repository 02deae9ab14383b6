// Beckon's extension for VS Code and its kin. It tells the app which terminals this window has, and shows one when
// the app asks. It reads nothing that a terminal holds, and types nothing into one.
"use strict";

const vscode = require("vscode");
const { Link, appAddress } = require("./link");

/** VS Code has this command from version 1.128 on. */
const focusWindow = "workbench.action.focusWindow";

/** One action can cause several events. Those within this many milliseconds make one report. */
const settleTime = 50;

/** This window, as the app sees it. */
class Window {
  /** @type {Map<vscode.Terminal, number>} the first process of each terminal */
  processes = new Map();
  activeTab = vscode.window.tabGroups.activeTabGroup.activeTab;
  switches = 0;
  raises = false;
  shown = 0;
  /** @type {NodeJS.Timeout | undefined} */
  timer;
  link = new Link(appAddress(), (order) => this.obey(order));

  report() {
    this.timer ??= setTimeout(() => this.reportNow(), settleTime);
  }

  /** Sends the app a Report, which is declared in internal/focus/editor. */
  reportNow() {
    this.timer = undefined;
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
  async obey(order) {
    this.shown = 0; // a new app counts its orders anew
    if (order.id) {
      await this.show(order.terminal);
      this.shown = order.id;
    }
    this.report();
  }

  /** @param {number | undefined} wanted the first process of a terminal, if one is to be shown */
  async show(wanted) {
    for (const [terminal, pid] of this.processes) {
      if (pid === wanted) {
        terminal.show(false);
      }
    }
    // Only an open window answers this. Its extensions can outlive it, as when a browser is closed.
    const commands = await vscode.commands.getCommands(true);
    this.raises = commands.includes(focusWindow);
    if (this.raises) {
      await vscode.commands.executeCommand(focusWindow);
    }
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
};
