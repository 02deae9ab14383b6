// Beckon's plugin for opencode. `beckon install --agent opencode` writes it anew, and `beckon uninstall` removes it.
//
// It tells beckon-hook what each session does. It changes nothing in opencode and answers no request.
// Without Beckon it does nothing.
import { spawn } from "node:child_process";
import { homedir } from "node:os";

/** @type {string[]} */
const hookCommand = [];

/** How long the hook may run, and how long opencode's exit may wait for it, in milliseconds. */
const patience = 2000;

/**
 * @typedef {object} Turn
 * @property {string} [reply] The latest text that the model wrote.
 * @property {object} [error] What went wrong in the latest step.
 * @property {boolean} [unfinished] The latest step called a tool. If the turn ends there, the user has refused it.
 */

/** @typedef {{ tool: string, sessionID: string, callID: string }} Call */

/**
 * Runs the hook once. It never fails, whatever becomes of the hook.
 * @param {string} payload
 * @returns {Promise<unknown>}
 */
function runHook(payload) {
  return new Promise((done) => {
    const [program, ...args] = hookCommand;
    const hook = spawn(program.replace(/^~/, homedir), args, {
      stdio: ["pipe", "ignore", "ignore"],
      timeout: patience,
      killSignal: "SIGKILL",
      windowsHide: true,
    });
    hook.on("error", done).on("exit", done);
    hook.stdin.on("error", () => {}).end(payload);
  }).catch(() => {});
}

/**
 * Keeps a fault of this plugin from opencode, where it would fail a tool.
 * @template {unknown[]} Args
 * @param {(...args: Args) => void} listener
 * @returns {(...args: Args) => Promise<void>}
 */
function harmless(listener) {
  return async (...args) => {
    try {
      listener(...args);
    } catch {
      // The event has a shape that this plugin does not know.
    }
  };
}

/** @param {{ directory: string }} project */
export const Beckon = async ({ directory }) => {
  /** @type {Map<string, { parentID?: string, title?: string }>} */
  const sessions = new Map();
  /** @type {Map<string, Turn>} The open turns, by session. Subagents have none. */
  const turns = new Map();
  /** @type {Map<string, { tool_name: string, tool_input: unknown }>} The calls under way, by their ids. */
  const calls = new Map();
  let latestSession = "";
  /** @type {Promise<unknown>} Hooks run one after another, so that Beckon hears the events in order. */
  let queue = Promise.resolve();

  /**
   * A subagent has a session of its own. Beckon hears of it under the session that the user sees.
   * @param {string} id
   * @returns {string}
   */
  function rootOf(id) {
    const parent = sessions.get(id)?.parentID;
    return parent ? rootOf(parent) : id;
  }

  /**
   * @param {string} event
   * @param {string} id
   * @param {object} [fields]
   */
  function tell(event, id, fields) {
    const root = rootOf(id);
    const payload = JSON.stringify({
      hook_event_name: event,
      session_id: root,
      agent_id: root === id ? undefined : id,
      cwd: directory,
      title: sessions.get(root)?.title,
      ...fields,
    });
    queue = queue.then(() => runHook(payload));
  }

  /** @param {string} id */
  function beginTurn(id) {
    if (turns.has(id) || rootOf(id) !== id) return;
    turns.set(id, {});
    if (id !== latestSession) tell("SessionStart", id);
    latestSession = id;
    tell("TurnStart", id);
  }

  /** @param {string} id */
  function endTurn(id) {
    const turn = turns.get(id);
    if (!turn) return;
    turns.delete(id);
    if (turns.size === 0) calls.clear();
    tell("TurnEnd", id, turn);
  }

  /**
   * @param {Turn} turn
   * @param {{ type: string, text?: string, reason?: string, time?: { end?: number } }} part
   */
  function notePart(turn, part) {
    if (part.type === "text" && part.time?.end) turn.reply = part.text;
    if (part.type === "step-finish") {
      turn.error = undefined;
      turn.unfinished = part.reason === "tool-calls";
    }
  }

  /** @param {{ event: { type: string, properties: any } }} input */
  function onEvent({ event: { type, properties } }) {
    const id = properties.sessionID;
    const turn = turns.get(id);
    switch (type) {
      case "session.created":
      case "session.updated":
        sessions.set(properties.info.id, { parentID: properties.info.parentID, title: properties.info.title });
        break;
      case "session.deleted":
        if (!properties.info.parentID) tell("SessionEnd", properties.info.id);
        break;
      case "session.status":
        if (properties.status.type === "idle") endTurn(id);
        else beginTurn(id);
        break;
      case "session.error":
        if (turn) turn.error = properties.error;
        else if (id && rootOf(id) === id) tell("TurnEnd", id, { error: properties.error });
        break;
      case "message.part.updated":
        if (turn) notePart(turn, properties.part);
        break;
      case "permission.asked":
        tell("Asked", id, {
          request_id: properties.id,
          permission: properties.permission,
          tool_name: properties.permission,
          tool_input: { patterns: properties.patterns },
          ...calls.get(properties.tool?.callID),
        });
        break;
      case "question.asked":
        tell("Asked", id, {
          request_id: properties.id,
          tool_name: "question",
          tool_input: { questions: properties.questions },
        });
        break;
      case "permission.replied":
      case "question.replied":
      case "question.rejected":
        tell("Answered", id, { request_id: properties.requestID });
        break;
    }
  }

  /**
   * @param {Call} call
   * @param {{ args: unknown }} output
   */
  function beforeTool({ tool, sessionID, callID }, { args }) {
    calls.set(callID, { tool_name: tool, tool_input: args });
    if (turns.has(sessionID)) tell("PreToolUse", sessionID, calls.get(callID));
  }

  /** @param {Call} call */
  function afterTool({ sessionID, callID }) {
    if (turns.has(sessionID)) tell("PostToolUse", sessionID, calls.get(callID));
    calls.delete(callID);
  }

  return {
    event: harmless(onEvent),
    "tool.execute.before": harmless(beforeTool),
    "tool.execute.after": harmless(afterTool),
    dispose: () => Promise.race([queue, new Promise((done) => setTimeout(done, patience).unref())]),
  };
};
