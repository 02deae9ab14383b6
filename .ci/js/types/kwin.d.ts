// The part of KWin's scripting API that Beckon uses, in Plasma 5 and 6 together.

interface KWinWindow {
  readonly active: boolean;
  readonly caption: string;
  readonly internalId: object;
  readonly normalWindow: boolean;
  readonly pid: number;
  readonly transient: boolean;
  readonly windowId?: number;
  minimized: boolean;
  /** Plasma 5 */
  desktop: number;
  /** Plasma 6 */
  desktops: unknown[];
}

interface KWinSignal {
  connect(listener: () => void): void;
}

declare const workspace: {
  currentDesktop: unknown;
  /** Plasma 5 */
  activeClient: KWinWindow | null;
  clientActivated: KWinSignal;
  clientAdded: KWinSignal;
  clientRemoved: KWinSignal;
  clientList(): KWinWindow[];
  /** Plasma 6 */
  activeWindow: KWinWindow | null;
  windowActivated: KWinSignal;
  windowAdded: KWinSignal;
  windowRemoved: KWinSignal;
  windowList(): KWinWindow[];
};

declare function callDBus(service: string, path: string, face: string, method: string, ...args: unknown[]): void;

/** Beckon writes this before the script. */
declare const request: { service: string; path: string; raise: string; follow: boolean };
