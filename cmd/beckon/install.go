package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"beckon/installer"
	"beckon/internal/agent"
	"beckon/internal/extension"
)

func installCommand() *cobra.Command {
	var names, variables []string
	for _, a := range agent.All() {
		names = append(names, a.Name)
		variables = append(variables, a.Settings.Variable)
	}
	var (
		options installer.Options
		chosen  []string
	)
	install := func(ctx context.Context, options installer.Options) (installer.Report, error) {
		return installer.InstallEach(ctx, options, chosen)
	}
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Connect an agent, start Beckon, and start it at every login",
		Long: `Install copies Beckon to a stable place in your home folder, adds its hooks to the
agent's settings, sets it to start at login, and starts it. Run it again to upgrade.

Your settings keep every byte, and are backed up first. These variables choose the
folder, as they do for the agents: ` + strings.Join(variables, ", ") + ".",
		Example: "  beckon install --dry-run\n  beckon install --agent codex\n  beckon install --agent claude,gemini",
		Args:    installArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("extension") {
				if options.Extension == "" {
					return errors.New("--extension needs a name: " + strings.Join(extension.Names(), ", "))
				}
				return runInstaller(cmd, installer.Install, options, "The extension is already installed.")
			}
			return runInstaller(cmd, install, options, "Beckon is already installed.")
		},
	}
	cmd.Flags().StringSliceVar(&chosen, "agent", []string{agent.Default.Name},
		"the `NAME` of each agent to connect: "+strings.Join(names, ", "))
	cmd.Flags().StringVar(&options.Extension, "extension", "",
		"only add Beckon's extension with this `NAME`: "+strings.Join(extension.Names(), ", "))
	keepApart(cmd, "extension", "agent")
	cmd.Flags().BoolVar(&options.HooksOnly, "hooks-only", false, "do not start the app, now or at login")
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "print the change and make none")
	_ = cmd.RegisterFlagCompletionFunc("agent", completeAgent) // fails only for an unknown flag
	_ = cmd.RegisterFlagCompletionFunc("extension",
		cobra.FixedCompletions(extension.Names(), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func installArgs(cmd *cobra.Command, args []string) error {
	for _, a := range agent.All() {
		if len(args) > 0 && strings.EqualFold(args[0], a.Name) {
			return fmt.Errorf("to connect %s, run `beckon install --agent %s`", a.Title, a.Name)
		}
	}
	return noArgs(cmd, args)
}

func completeAgent(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	var choices []string
	for _, a := range agent.All() {
		choices = append(choices, cobra.CompletionWithDesc(a.Name, a.Product))
	}
	return choices, cobra.ShellCompDirectiveNoFileComp
}

func uninstallCommand() *cobra.Command {
	var options installer.Options
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove Beckon and its hooks from every agent",
		Long: `Uninstall takes Beckon's hooks out of every settings file that it added them to, quits
the app, and removes its programs, extensions, login entry, state and log.
Your config.toml stays.`,
		Args: noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return runInstaller(cmd, installer.Uninstall, options, "Beckon is not installed.")
		},
	}
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "print the change and make none")
	return cmd
}

type installerAction func(context.Context, installer.Options) (installer.Report, error)

func runInstaller(cmd *cobra.Command, action installerAction, options installer.Options, nothingToDo string) error {
	report, err := action(cmd.Context(), options)
	out := cmd.OutOrStdout()
	fmt.Fprint(out, report.Diff)
	for _, step := range report.Steps {
		fmt.Fprintln(out, step)
	}
	if err == nil && len(report.Steps) == 0 {
		fmt.Fprintln(out, nothingToDo)
	}
	for _, note := range report.Notes {
		fmt.Fprintf(out, "\n%s\n", note)
	}
	return err
}
