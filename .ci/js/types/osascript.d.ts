// What osascript gives a script.

/** An object of another app. That app's scripting dictionary decides at run time what it has. */
type Scriptable = any;

declare function Application(nameOrBundle: string): Scriptable;
declare function delay(seconds: number): void;
