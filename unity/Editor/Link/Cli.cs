using System;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;

namespace UnityCli.Editor
{
    /// <summary>The unitycli program. Unity Hub gives the Editor no useful PATH, so the program records where it is.</summary>
    sealed class Cli
    {
        readonly string[] command;

        Cli(string[] command) => this.command = command;

        public string Location => command[0];

        public static string Home => Environment.GetFolderPath(Environment.SpecialFolder.UserProfile);

        /// <summary>Null if it has never run for this user, or has been removed since.</summary>
        public static Cli Find()
        {
            try
            {
                var record = new Args(Json.Parse(ProjectFiles.ReadShared(Path.Combine(ConfigFolder(), "cli.json"))));
                var command = record.Strings("command");
                return File.Exists(command.FirstOrDefault()) ? new Cli(command) : null;
            }
            catch (Exception error) when (error is IOException or UnauthorizedAccessException or FormatException or InvalidCastException or PrimitiveException)
            {
                return null;
            }
        }

        /// <summary>Runs a command on this project.</summary>
        public ChildProcess Run(params string[] arguments) => new ChildProcess(Words(arguments));

        /// <summary>For a command that nobody has clicked on: it starts no bridge once the user has stopped it.</summary>
        public ChildProcess RunUnasked(params string[] arguments) => new ChildProcess(Words(arguments), "UNITYCLI_UNLESS_STOPPED");

        string[] Words(string[] arguments) => command.Concat(arguments).Append("--project").Append(ProjectFiles.Root).ToArray();

        static string ConfigFolder()
        {
            if (Variable("UNITYCLI_HOME") is { } chosen)
                return chosen;
            if (RuntimeInformation.IsOSPlatform(OSPlatform.Windows))
                return Path.Combine(Environment.GetFolderPath(Environment.SpecialFolder.LocalApplicationData), "unitycli");
            return RuntimeInformation.IsOSPlatform(OSPlatform.OSX)
                ? Path.Combine(Home, "Library", "Application Support", "unitycli")
                : Path.Combine(Variable("XDG_CONFIG_HOME") ?? Path.Combine(Home, ".config"), "unitycli");
        }

        static string Variable(string name) => Environment.GetEnvironmentVariable(name) is { Length: > 0 } value ? value : null;
    }
}
