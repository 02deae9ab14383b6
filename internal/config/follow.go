package config

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
)

// editPause lets an editor finish saving: many empty or remove the file first.
const editPause = 200 * time.Millisecond

// Follow calls changed with the result of Load after each change of the file, until ctx ends.
// It makes the file's folder, so that there is something to watch.
func Follow(ctx context.Context, path string, changed func(Config, error)) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	target, err := arm(watcher, path)
	if err != nil {
		_ = watcher.Close()
		return err
	}
	go func() {
		defer watcher.Close()
		var reload <-chan time.Time
		for {
			select {
			case <-ctx.Done():
				return
			case change := <-watcher.Events:
				if change.Name == path || change.Name == target || change.Name == filepath.Dir(path) {
					reload = time.After(editPause)
				}
			case err := <-watcher.Errors:
				slog.Warn("may have missed a change of config.toml", "error", err)
				reload = time.After(editPause)
			case <-reload:
				target, _ = arm(watcher, path) // the folder or the link may be new
				changed(Load(path))
			}
		}
	}()
	return nil
}

// arm watches the file's folder and, if the file is a link into a dotfiles repository, its target's.
func arm(watcher *fsnotify.Watcher, path string) (target string, err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	if err := watcher.Add(filepath.Dir(path)); err != nil {
		return "", err
	}
	if target, _ = filepath.EvalSymlinks(path); target != "" && target != path {
		err = watcher.Add(filepath.Dir(target))
	}
	return target, err
}
