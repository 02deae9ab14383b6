// Run inside KWin after a line that defines "request". Plasma 5 says "client"
// where Plasma 6 says "window".
const plasma6 = typeof workspace.windowList === "function";
let reports = 0;

/** @returns {KWinWindow[]} */
function normalWindows() {
    const all = plasma6 ? workspace.windowList() : workspace.clientList();
    const normal = [];
    for (let i = 0; i < all.length; i++) {
        if (all[i].normalWindow && !all[i].transient) {
            normal.push(all[i]);
        }
    }
    return normal;
}

/** @param {KWinWindow} w */
function raise(w) {
    w.minimized = false;
    if (plasma6) {
        if (w.desktops.length > 0 && !w.desktops.includes(workspace.currentDesktop)) {
            workspace.currentDesktop = w.desktops[0];
        }
        workspace.activeWindow = w;
    } else {
        if (w.desktop > 0) {
            workspace.currentDesktop = w.desktop;
        }
        workspace.activeClient = w;
    }
}

function report() {
    const windows = normalWindows().map(w => (
        { id: String(w.internalId), pid: w.pid, x11: w.windowId || 0, title: w.caption, active: w.active }
    ));
    reports++;
    callDBus(request.service, request.path, "beckon.Focus", "Report", JSON.stringify({ number: reports, windows }));
}

normalWindows().filter(w => String(w.internalId) === request.raise).forEach(raise);
if (request.follow) {
    (plasma6 ? workspace.windowActivated : workspace.clientActivated).connect(report);
    (plasma6 ? workspace.windowAdded : workspace.clientAdded).connect(report);
    (plasma6 ? workspace.windowRemoved : workspace.clientRemoved).connect(report);
}
report();
