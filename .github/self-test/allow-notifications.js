// Chooses Allow in the prompt that macOS shows at Beckon's first start. It needs the Accessibility permission.
// The prompt is a banner, whose choices are accessibility actions. Its depth differs between versions of macOS.

/**
 * @param {Scriptable} element
 * @returns {boolean}
 */
function allow(element) {
  /** @type {Scriptable[]} */
  const actions = element.actions();
  const action = actions.find((a) => a.description() === "Allow");
  if (action) {
    action.perform();
    return true;
  }
  return element.uiElements().some(allow);
}

function run() {
  const centre = Application("System Events").processes.byName("NotificationCenter");
  for (let tries = 0; tries < 20; tries++) {
    delay(1);
    if (centre.exists() && centre.windows().some(allow)) {
      delay(2); // for macOS to store the choice
      return;
    }
  }
  throw new Error("no prompt with Allow appeared");
}
