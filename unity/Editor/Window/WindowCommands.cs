using System;
using System.Collections.Generic;
using System.Linq;

namespace UnityCli.Editor
{
    /// <summary>What the window's buttons do: programs run one after another, without blocking the Editor.</summary>
    sealed class WindowCommands
    {
        IEnumerator<ChildProcess> steps;
        bool reports;

        public bool IsBusy => steps != null;

        /// <summary>What the program that failed printed.</summary>
        public string Failure { get; private set; }

        /// <summary>What the latest button's program printed.</summary>
        public string Report { get; private set; }

        public List<Args> Tools { get; private set; } = new List<Args>();

        public void Run(Cli cli, params string[] commands) => Begin(commands.Select(command => cli.Run(command.Split(' '))), true);

        public void InstallCli(string source) => Begin(CliInstaller.Install(source), true);

        public void ListTools(Cli cli) => Begin(Listing(cli), false);

        public void SetEnabled(Cli cli, string tool, bool enabled) =>
            Begin(Listing(cli).Prepend(cli.Run("tools", enabled ? "enable" : "disable", tool)), false);

        /// <returns>True if there is something new to show.</returns>
        public bool Advance()
        {
            if (steps?.Current is not { HasExited: true } finished)
                return false;
            using (finished)
            {
                if (reports)
                    Report = finished.Output;
                if (finished.Succeeded)
                    Next();
                else
                    Fail(finished.Output);
            }
            return true;
        }

        void Begin(IEnumerable<ChildProcess> programs, bool showsOutput)
        {
            steps = programs.GetEnumerator();
            reports = showsOutput;
            Failure = null;
            Next();
        }

        void Next()
        {
            try
            {
                if (!steps.MoveNext())
                    steps = null;
            }
            catch (Exception error) when (error is InvalidOperationException or FormatException or InvalidCastException)
            {
                Fail(error.Message);
            }
        }

        void Fail(string message)
        {
            Failure = message;
            steps = null;
        }

        IEnumerable<ChildProcess> Listing(Cli cli)
        {
            var listing = cli.RunUnasked("tools", "list", "--all", "--format", "json");
            yield return listing;
            Tools = ((List<object>)Json.Parse(listing.Output)).Select(tool => new Args(tool)).ToList();
        }
    }
}
