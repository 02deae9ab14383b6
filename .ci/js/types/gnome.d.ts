// The part of GNOME Shell that Beckon's extension uses.

interface Emitter {
  connect(event: string, handler: () => void): number;
  disconnect(handler: number): void;
}

interface MetaWindow {
  get_description(): string;
  get_gtk_application_id(): string | null;
  get_id(): number;
  get_pid(): number;
  get_title(): string | null;
  get_transient_for(): MetaWindow | null;
  get_window_type(): number;
}

interface DBusConnection {
  emit_signal(destination: string, path: string, face: string, name: string, values: null): void;
  watch_name(
    name: string,
    flags: number,
    appeared: (bus: DBusConnection, name: string, owner: string) => void,
    vanished: () => void,
  ): number;
  unwatch_name(watch: number): void;
}

interface ShellModules {
  Gio: typeof import("gi://Gio").default;
  Meta: typeof import("gi://Meta").default;
  Main: typeof import("resource:///org/gnome/shell/ui/main.js");
}

declare module "gi://Gio" {
  const Gio: {
    BusNameWatcherFlags: { NONE: number };
    DBus: { session: DBusConnection };
    DBusExportedObject: {
      wrapJSObject(xml: string, target: object): { export(bus: DBusConnection, path: string): void; unexport(): void };
    };
  };
  export default Gio;
}

declare module "gi://Meta" {
  const Meta: { WindowType: { NORMAL: number } };
  export default Meta;
}

declare module "resource:///org/gnome/shell/ui/main.js" {
  export const overview: Emitter & { readonly visible: boolean };
  export function activateWindow(window: MetaWindow, time: number): void;
}

declare const global: {
  display: Emitter & { readonly focus_window: MetaWindow | null; get_current_time_roundtrip(): number };
  get_window_actors(): { meta_window: MetaWindow }[];
};

/** GNOME 44 and earlier */
declare const imports: { gi: Pick<ShellModules, "Gio" | "Meta">; ui: { main: ShellModules["Main"] } };
