using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using UnityEditor.PackageManager;

namespace UnityCli.Editor
{
    /// <summary>Installs the command line with uv, and then the agent skill, when the user asks for it.</summary>
    static class CliInstaller
    {
        static readonly string Suffix = RuntimeInformation.IsOSPlatform(OSPlatform.Windows) ? ".exe" : "";

        /// <summary>The repository or the checkout that this package came from, which holds the command line too. May be empty.</summary>
        public static string DefaultSource()
        {
            var package = PackageInfo.FindForAssembly(typeof(CliInstaller).Assembly);
            if (package?.source == PackageSource.Git)
            {
                var url = Regex.Match(package.packageId, @"@(?:git\+)?([^?#]+)").Groups[1].Value;
                // uv does not read the short form git@host:path.
                return $"git+{Regex.Replace(url, "^([^/@:]+@[^/:]+):", "ssh://$1/")}@{package.git.hash}";
            }
            var checkout = package?.source == PackageSource.Local ? Path.GetDirectoryName(package.resolvedPath) : null;
            return checkout != null && File.Exists(Path.Combine(checkout, "pyproject.toml")) ? checkout : "";
        }

        public static IEnumerable<ChildProcess> Install(string source)
        {
            if (string.IsNullOrWhiteSpace(source))
                throw new InvalidOperationException("Enter where unitycli comes from: a wheel, a checkout's folder, or git+ and its URL.");
            var uv = FindUv() ?? throw new InvalidOperationException("uv was not found. Install it from https://docs.astral.sh/uv/ and try again.");
            yield return new ChildProcess(new[] { uv, "tool", "install", "--", source.Trim() });
            var folder = new ChildProcess(new[] { uv, "tool", "dir", "--bin", "--color", "never" });
            yield return folder;
            // Its first run records where it is.
            var program = Path.Combine(folder.Output, "unitycli" + Suffix);
            yield return new ChildProcess(new[] { program, "bridge", "start", "--project", ProjectFiles.Root });
            yield return new ChildProcess(new[] { program, "skill", "install", "--project", ProjectFiles.Root });
        }

        static string FindUv() => (Environment.GetEnvironmentVariable("PATH") ?? "").Split(Path.PathSeparator)
            .Concat(new[] { $"{Cli.Home}/.local/bin", $"{Cli.Home}/.cargo/bin", "/opt/homebrew/bin", "/usr/local/bin" })
            .Where(folder => folder != "")
            .Select(folder => $"{folder}/uv{Suffix}")
            .FirstOrDefault(File.Exists);
    }
}
