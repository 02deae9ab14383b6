package app

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"beckon/installer"
	"beckon/internal/appfiles"
	"beckon/internal/control"
	"beckon/internal/sys/macos"
	"beckon/internal/sys/paths"
)

// This file leaves the work to Beckon.app. Only an app that LaunchServices has started from a bundle
// has banners that can be clicked and withdrawn, and permissions of its own.

// installNotesVariable tells Beckon.app that it follows an Install, and holds the notes for the user.
const installNotesVariable = "BECKON_INSTALL_NOTES"

// bundleStartTime allows for a first start, at which macOS scans the whole bundle.
const bundleStartTime = 30 * time.Second

// handOverAtStart opens Beckon.app, if there is one and a shell has started this process.
func handOverAtStart(ctx context.Context, notices io.Writer) (bool, error) {
	bundle := bundleToOpen()
	if bundle == "" || macos.StartedAsApp() {
		if err := macos.CheckRunLoop(); err != nil {
			return false, err
		}
		replaceUninstalledApp(ctx)
		return false, nil
	}
	if macos.OwnBundle() == "" {
		fmt.Fprintf(notices, "To put this build into %s, run: %s install\n", bundle, os.Args[0])
	}
	if bundleIsRunning(ctx) {
		return false, ErrRunning
	}
	if err := macos.OpenApp(ctx, bundle); err != nil {
		// As over SSH with nobody logged in. The sessions can still be tracked, and pushed.
		fmt.Fprintf(notices, "Cannot open %s, so Beckon runs from this terminal: %v\n", bundle, err)
		return false, macos.CheckRunLoop()
	}
	for deadline := time.Now().Add(bundleStartTime); !bundleIsRunning(ctx); time.Sleep(25 * time.Millisecond) {
		if err := ctx.Err(); err != nil {
			return false, err
		}
		if time.Now().After(deadline) {
			return false, bundleIsSilent(bundle)
		}
	}
	announce(notices, bundle)
	return true, nil
}

// bundleToOpen prefers the bundle that holds this program. It returns "" before the first Install.
func bundleToOpen() string {
	if own := macos.OwnBundle(); own != "" {
		return own
	}
	return installedBundle()
}

func installedBundle() string {
	if bundles := macos.Installed(appfiles.BundleName); len(bundles) > 0 {
		return bundles[0]
	}
	return ""
}

func bundleIsRunning(ctx context.Context) bool {
	app, err := control.About(ctx)
	return err == nil && !app.Relay && desktopOf(app) == control.WholeDesktop && macos.BundleOf(app.Program) != ""
}

// replaceUninstalledApp makes room for an installed Beckon.app, if an app runs from anywhere else.
func replaceUninstalledApp(ctx context.Context) {
	if !macos.IsInstalled(macos.OwnBundle()) {
		return
	}
	asking, cancel := context.WithTimeout(ctx, answerTime)
	defer cancel()
	holder, err := control.About(asking)
	if err == nil && !holder.Relay && !macos.IsInstalled(macos.BundleOf(holder.Program)) {
		_ = control.Quit(ctx) // if it stays, the socket is not free and this start ends
	}
}

// handOverAfterInstall opens the Beckon.app that Install has just made. That asks this app to quit,
// so if it fails to start, this one is still there to say so.
func handOverAfterInstall(u *ui, report installer.Report) bool {
	bundle := installedBundle()
	if bundle == "" || macos.IsInstalled(macos.OwnBundle()) {
		return false
	}
	notes := installNotesVariable + "=" + strings.Join(report.Notes, " ")
	announce(u.notices, bundle)
	err := macos.OpenApp(u.ctx, bundle, notes)
	if err == nil {
		select {
		case <-u.ctx.Done():
		case <-time.After(bundleStartTime):
			err = bundleIsSilent(bundle)
		}
	}
	if u.ctx.Err() == nil {
		u.reportError("setup", "Beckon is installed, but Beckon.app did not start", err)
	}
	return true
}

// finishInstall shows the banner that the app before this one has left to it.
func finishInstall(u *ui) {
	notes, followsInstall := os.LookupEnv(installNotesVariable)
	if followsInstall {
		_ = os.Unsetenv(installNotesVariable) // fails only for an invalid name
		go func() {
			u.showSample("Beckon is installed", notes)
			u.offerAgents()
		}()
	}
}

func announce(terminal io.Writer, bundle string) {
	fmt.Fprintf(terminal, "Beckon runs from %s, so this terminal is free.\n", bundle)
}

func bundleIsSilent(bundle string) error {
	return fmt.Errorf("%s was opened but does not answer; see %s", bundle, paths.Log())
}
