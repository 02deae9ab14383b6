// Runs under "osascript -l JavaScript" with the arguments BUNDLE_ID VERB [ID].
// "list" prints every surface (a tab or a split) as JSON, "front" only the one
// that has the keyboard when its app does, and "select" brings one forward.
// "serve" stays, and takes "list" or "front" from each line of its input.

/**
 * Closed windows linger, and older versions lack some properties.
 * @template T
 * @param {() => T | null | undefined} ask
 * @param {T} otherwise
 * @returns {T}
 */
function attempt(ask, otherwise) {
  try {
    const answer = ask();
    return answer === null || answer === undefined ? otherwise : answer;
  } catch {
    return otherwise;
  }
}

/**
 * @param {() => Scriptable[]} ask
 * @returns {Scriptable[]}
 */
function listed(ask) {
  return attempt(ask, []);
}

/** @param {Scriptable} app */
function tabsOf(app) {
  /** @type {Scriptable[]} */
  const windows = app.windows();
  return windows.flatMap(window => listed(() => window.tabs()).map(tab => ({ window, tab })));
}

/**
 * @typedef {object} Terminal
 * @property {(app: Scriptable) => Scriptable[]} all
 * @property {(app: Scriptable) => Scriptable} front
 * @property {(surface: Scriptable) => string} id
 * @property {(surface: Scriptable) => Record<string, string>} describe
 * @property {(app: Scriptable, surface: Scriptable) => void} select
 */

/** @type {Record<string, Terminal>} */
const terminals = {
  'com.apple.Terminal': {
    all: tabsOf,
    front: app => ({ tab: app.windows[0].selectedTab() }),
    // A tab whose shell has ended keeps the name of a tty that another may have now.
    id: ({ tab }) => (tab.processes().length > 0 ? tab.tty() : ''),
    describe: ({ tab }) => ({ tty: tab.tty() }),
    select(app, { window, tab }) {
      window.miniaturized = false;
      tab.selected = true;
      window.index = 1;
      attempt(() => (window.frontmost = true), false);
    },
  },
  'com.googlecode.iterm2': {
    all: app => tabsOf(app).flatMap(({ window, tab }) =>
      listed(() => tab.sessions()).map(session => ({ window, tab, session }))),
    front: app => ({ session: app.currentWindow().currentSession() }),
    id: ({ session }) => session.id(),
    describe({ session }) {
      const tty = attempt(() => session.tty(), '');
      /** @param {string} named */
      const variable = named => String(attempt(() => session.variable({ named }), ''));
      return { tty, tmuxPane: variable('tmuxWindowPane'), tmuxSession: variable('tmuxClientName') };
    },
    select(app, { window, tab, session }) {
      attempt(() => (window.miniaturized = false), false);
      window.select();
      tab.select();
      session.select();
    },
  },
  'com.mitchellh.ghostty': {
    all: app => app.terminals(),
    front: app => app.frontWindow().selectedTab().focusedTerminal(),
    id: terminal => terminal.id(),
    describe: terminal => ({ tty: attempt(() => terminal.tty(), ''), title: terminal.name() }),
    select: (app, terminal) => app.focus(terminal),
  },
};

/**
 * @param {string} bundle
 * @param {string} verb
 * @param {string} [wanted]
 */
function answer(bundle, verb, wanted) {
  const terminal = terminals[bundle];
  const app = Application(bundle);
  if (!app.running()) {
    throw new Error('the terminal has quit'); // any other question would start it
  }
  /** @param {Scriptable} surface */
  const idOf = surface => attempt(() => terminal.id(surface), '');
  if (verb === 'select') {
    const surface = terminal.all(app).find(surface => idOf(surface) === wanted);
    if (!surface) {
      throw new Error('the tab has closed');
    }
    terminal.select(app, surface);
    app.activate();
    return '[]';
  }
  const front = attempt(() => terminal.front(app), null);
  const frontID = idOf(front);
  const surfaces = verb === 'list' ? terminal.all(app) : [front];
  return JSON.stringify(surfaces.flatMap(surface => {
    const id = idOf(surface);
    return id ? attempt(() => [{ id, front: id === frontID, ...terminal.describe(surface) }], []) : [];
  }));
}

/**
 * Beckon sends the next line only when it has the answer, so each read brings one whole line.
 * @param {string} bundle
 */
function serve(bundle) {
  ObjC.import('Foundation');
  for (;;) {
    const data = $.NSFileHandle.fileHandleWithStandardInput.availableData;
    const verb = $.NSString.alloc.initWithDataEncoding(data, $.NSUTF8StringEncoding).js;
    if (!verb) {
      return '';
    }
    const line = attempt(() => answer(bundle, verb.trim()), '[]') + '\n';
    $.NSFileHandle.fileHandleWithStandardOutput.writeData($(line).dataUsingEncoding($.NSUTF8StringEncoding));
  }
}

/** @param {string[]} argv */
function run(argv) {
  const [bundle, verb, wanted] = argv;
  return verb === 'serve' ? serve(bundle) : answer(bundle, verb, wanted);
}
