package installer

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"golang.org/x/sys/windows/registry"

	"beckon/assets"
)

// userKey is HKEY_CURRENT_USER. Tests use a scratch key under it.
var userKey = registry.CURRENT_USER

const (
	identityKey = `Software\Classes\AppUserModelId\Beckon.Beckon`
	schemeKey   = `Software\Classes\beckon`
	appPathKey  = `Software\Microsoft\Windows\CurrentVersion\App Paths\beckon.exe`
	runKey      = `Software\Microsoft\Windows\CurrentVersion\Run`
	// Task Manager's Startup page keeps its switches here; an odd first byte means off.
	approvalKey = `Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run`
	runName     = "Beckon"
)

type registryValue struct{ key, name, data string }

func (v registryValue) isSet() bool {
	data, found := readString(v.key, v.name)
	return found && data == v.data
}

func (v registryValue) set() error {
	key, _, err := registry.CreateKey(userKey, v.key, registry.SET_VALUE)
	if err != nil {
		return fmt.Errorf(`cannot write HKCU\%s: %w`, v.key, err)
	}
	defer key.Close()
	return key.SetStringValue(v.name, v.data)
}

func readString(path, name string) (string, bool) {
	key, err := registry.OpenKey(userKey, path, registry.QUERY_VALUE)
	if err != nil {
		return "", false
	}
	defer key.Close()
	data, _, err := key.GetStringValue(name)
	return data, err == nil
}

// register gives toasts their name and icon, a click its way back to the app, and Win+R the word "beckon".
func (j *job) register(_ context.Context, p programs) error {
	icon := file{filepath.Join(p.dir, "beckon.png"), assets.AppIconPNG(), 0o644}
	values := slices.DeleteFunc([]registryValue{
		{identityKey, "DisplayName", "Beckon"},
		{identityKey, "IconUri", icon.path},
		{schemeKey, "", "URL:Beckon"},
		{schemeKey, "URL Protocol", ""},
		{schemeKey + `\shell\open\command`, "", `"` + p.app + `" activate "%1"`},
		{appPathKey, "", p.app},
	}, registryValue.isSet)
	if len(values) == 0 && holds(icon.path, icon.data) {
		return nil
	}
	return j.step(registered, "Beckon for toasts and their clicks", func() error {
		for _, v := range values {
			if err := v.set(); err != nil {
				return err
			}
		}
		return j.write(icon)
	})
}

func (j *job) unregister(context.Context) error {
	keys := slices.DeleteFunc([]string{identityKey, schemeKey, appPathKey}, func(path string) bool {
		key, err := registry.OpenKey(userKey, path, registry.QUERY_VALUE)
		if err == nil {
			_ = key.Close()
		}
		return err != nil
	})
	if len(keys) == 0 {
		return nil
	}
	return j.step(removed, "Beckon from the registry", func() error { return each(keys, deleteTree) })
}

func deleteTree(path string) error {
	key, err := registry.OpenKey(userKey, path, registry.READ)
	if err != nil {
		return err
	}
	children, err := key.ReadSubKeyNames(0)
	_ = key.Close()
	if err == nil {
		err = each(children, func(child string) error { return deleteTree(path + `\` + child) })
	}
	return errors.Join(err, registry.DeleteKey(userKey, path))
}

func deleteValue(path, name string) error {
	key, err := registry.OpenKey(userKey, path, registry.SET_VALUE)
	if err == nil {
		defer key.Close()
		err = key.DeleteValue(name)
	}
	if errors.Is(err, registry.ErrNotExist) {
		return nil
	}
	return err
}

func loginEnabled() bool {
	_, found := readString(runKey, runName)
	return found && !switchedOff()
}

func switchedOff() bool {
	key, err := registry.OpenKey(userKey, approvalKey, registry.QUERY_VALUE)
	if err != nil {
		return false
	}
	defer key.Close()
	state, _, _ := key.GetBinaryValue(runName)
	return len(state) > 0 && state[0]&1 == 1
}

func (j *job) enableLogin(_ context.Context, p programs) error {
	entry := registryValue{runKey, runName, `"` + p.app + `"`}
	if entry.isSet() && !switchedOff() {
		return nil
	}
	return j.step(turned, "on start at login", func() error {
		return errors.Join(entry.set(), deleteValue(approvalKey, runName))
	})
}

func (j *job) disableLogin() error {
	if _, found := readString(runKey, runName); !found {
		return nil
	}
	return j.step(turned, "off start at login", func() error {
		return errors.Join(deleteValue(runKey, runName), deleteValue(approvalKey, runName))
	})
}
