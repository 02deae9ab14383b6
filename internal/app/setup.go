package app

import (
	"context"
	"slices"
	"strings"
	"time"

	"beckon/installer"
	"beckon/internal/action"
	"beckon/internal/agent"
	"beckon/internal/doctor"
	"beckon/internal/menu"
	"beckon/internal/text"
	"beckon/notify"
)

func readSetup() menu.Setup {
	return menu.Setup{Agents: installer.Agents(), AtLogin: installer.StartsAtLogin()}
}

// rereadSetup runs off the loop.
func (d *desk) rereadSetup() {
	setup := readSetup()
	d.do(func() { d.setup, d.stale = setup, true })
	if slices.ContainsFunc(setup.Agents, connected) {
		d.notifier.Withdraw(invitation)
	}
}

func connected(a installer.Agent) bool { return a.Connected }

var invitation = action.New(action.Install, agent.Default.Name)

// invite asks once, at the first start with no hooks.
func (d *desk) invite() {
	if d.choices.Invited || slices.ContainsFunc(d.setup.Agents, connected) {
		return
	}
	d.notifier.Show(notify.Banner{
		ID: invitation, Title: "Welcome to Beckon", Buttons: []notify.Button{{Key: invitation, Label: "Install"}},
		Body: "Click to install it, and it will call you when Claude Code needs you. The tray menu can do the same.",
	})
	d.choices.Invited = true
	d.chosen()
}

// setUp runs one change to the installation at a time, off the loop.
func (d *desk) setUp(change func()) {
	if d.settingUp {
		return
	}
	d.settingUp = true
	go func() {
		change()
		d.rereadSetup()
		d.post(func() { d.settingUp = false })
	}()
}

func (d *desk) install(name string) {
	report, err := installer.Install(d.ctx, installer.Options{Agent: name, FromApp: true})
	if err != nil {
		d.complain("setup", "Beckon could not be installed", err)
		return
	}
	d.notifier.AskPermission()
	d.notifier.Withdraw(invitation)
	d.showSample("Beckon is installed", strings.Join(report.Notes, " "))
}

func (d *desk) showSample(title, more string) {
	d.notifier.Show(notify.Banner{
		ID: action.New(action.Sample, ""), Title: title, Sound: notify.Finished,
		Body: strings.TrimSpace("A banner like this tells you when a session needs you, and a click takes you there. " + more),
	})
}

func (d *desk) uninstall() {
	d.store.close() // or the app would write its state again on the way out
	if _, err := installer.Uninstall(d.ctx, installer.Options{FromApp: true}); err != nil {
		d.store.reopen()
		d.complain("setup", "Beckon could not be uninstalled", err)
		return
	}
	const readingTime = 4 * time.Second // quitting withdraws the banner
	d.notifier.Show(notify.Banner{ID: "setup", Title: "Beckon is uninstalled", Body: "Its hooks are gone from your settings, and it now quits."})
	d.do(func() { d.uninstalled = true })
	time.Sleep(readingTime)
	d.quit()
}

// sweep removes what an uninstalled app has made while it said goodbye. It runs when all else has stopped.
func (d *desk) sweep() error {
	if !d.uninstalled {
		return nil
	}
	_, err := installer.Uninstall(context.Background(), installer.Options{FromApp: true})
	return err
}

func (d *desk) flipLogin() {
	if err := installer.SetStartAtLogin(!installer.StartsAtLogin()); err != nil {
		d.complain("setup", "Cannot change the start at login", err)
	}
}

// runDoctor shows the worst that the doctor finds. A banner has no room for the rest.
func (d *desk) runDoctor() {
	const shown = 2
	report := doctor.Run(d.ctx, doctor.Options{})
	faults := report.Faults()
	var lines []string
	for _, fault := range faults[:min(len(faults), shown)] {
		lines = append(lines, text.Join(fault.Summary, fault.Fix))
	}
	d.notifier.Show(notify.Banner{ID: "doctor", Title: report.Headline(), Body: strings.Join(append(lines, "For every check, run: beckon doctor"), "\n")})
	d.rereadSetup()
}
