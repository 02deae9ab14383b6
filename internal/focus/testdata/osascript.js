// Stands in for osascript under Node: node osascript.js STATE SCRIPT ARG...
// It offers only what each terminal's scripting dictionary has, and keeps the
// tabs in the JSON file STATE. Every tab has a window of its own.
const fs = require('fs');
const [file, script, ...argv] = process.argv.slice(2);
const load = () => JSON.parse(fs.readFileSync(file));
let state = load();

function save(change) {
  fs.writeFileSync(file + '.new', JSON.stringify({ ...state, ...change }));
  fs.renameSync(file + '.new', file);
  Object.assign(state, change);
}
function missing() {
  throw new Error("Can't get object.");
}
const front = () => state.Tabs.find(tab => tab.ID === state.Front) || missing();
const closedWindow = { tabs: () => null };

// A tab has the keyboard only when every step has been taken.
const steps = new Set();
function step(tab, name, needed) {
  if (steps.add(name).size === needed && !state.Stuck) save({ Front: tab.ID });
}

function terminalWindow(tab) {
  const own = {
    tty: () => tab.TTY,
    processes: () => (tab.Ended ? [] : ['login', '-zsh']),
    set selected(on) { if (on) step(tab, 'tab', 3); },
  };
  return {
    tabs: () => [own],
    selectedTab: () => own,
    set miniaturized(on) { if (!on) step(tab, 'restore', 3); },
    set index(at) { if (at === 1) step(tab, 'window', 3); },
  };
}

function iTermWindow(tab) {
  const session = {
    id: () => tab.ID,
    tty: () => tab.TTY || null,
    variable: ({ named }) => ({ tmuxWindowPane: tab.TmuxPane, tmuxClientName: tab.TmuxSession })[named] || null,
    select: () => step(tab, 'session', 3),
  };
  return {
    tabs: () => [{ sessions: () => [session], select: () => step(tab, 'tab', 3) }],
    currentSession: () => session,
    select: () => step(tab, 'window', 3),
  };
}

// Without a tty it is Ghostty 1.3, and its title is the last one in its output.
function ghosttyTerminal(tab) {
  // eslint-disable-next-line no-control-regex -- a title is set by an escape sequence
  const titles = () => [...fs.readFileSync(tab.Output, 'utf8').matchAll(/\x1b\]2;(.*?)\x07/g)];
  const name = () => (tab.Output && titles().pop()?.[1]) || 'zsh';
  return { tab, id: () => tab.ID, tty: () => tab.TTY || missing(), name };
}

const apps = {
  'com.apple.Terminal': () => ({
    windows: Object.assign(() => [closedWindow, ...state.Tabs.map(terminalWindow)], { 0: terminalWindow(front()) }),
  }),
  'com.googlecode.iterm2': () => ({
    windows: () => [closedWindow, ...state.Tabs.map(iTermWindow)],
    currentWindow: () => iTermWindow(front()),
  }),
  'com.mitchellh.ghostty': () => ({
    terminals: () => state.Tabs.map(ghosttyTerminal),
    frontWindow: () => ({ selectedTab: () => ({ focusedTerminal: () => ghosttyTerminal(front()) }) }),
    focus: terminal => step(terminal.tab, 'focus', 1),
  }),
};

const Application = id => ({ running: () => true, activate() {}, ...apps[id]() });

// As much of the bridge to Foundation as reads and writes lines. Data is a Buffer here.
const ObjC = { import() {} };
const $ = Object.assign(text => ({ dataUsingEncoding: () => Buffer.from(text) }), {
  NSString: { alloc: { initWithDataEncoding: data => ({ js: data.toString() }) } },
  NSFileHandle: {
    fileHandleWithStandardOutput: { writeData: data => fs.writeSync(1, data) },
    fileHandleWithStandardInput: {
      get availableData() {
        const buffer = Buffer.alloc(100);
        const data = buffer.subarray(0, fs.readSync(0, buffer));
        state = load();
        return data;
      },
    },
  },
});

console.log(new Function('Application', 'ObjC', '$', script + '\nreturn run;')(Application, ObjC, $)(argv));
