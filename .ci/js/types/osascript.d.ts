// What osascript gives a script.

/** An object of another app. That app's scripting dictionary decides at run time what it has. */
type Scriptable = any;

declare function Application(nameOrBundle: string): Scriptable;
declare function delay(seconds: number): void;

/** The bridge to Objective-C. Its classes come from the frameworks that were imported. */
declare const $: Scriptable;
declare const ObjC: { import(framework: string): void };
