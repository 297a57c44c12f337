using System;
using System.Collections.Generic;
using System.ComponentModel;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;
using System.Text.RegularExpressions;

namespace UnityCli.Editor
{
    /// <summary>A program that we start and poll. Nothing of ours waits for it.</summary>
    sealed class ChildProcess : IDisposable
    {
        readonly Process process = new Process();
        readonly StringBuilder output = new StringBuilder();
        readonly bool started;
        int openStreams = 2;

        public ChildProcess(IReadOnlyList<string> command, string flagVariable = null)
        {
            process.StartInfo = new ProcessStartInfo(command[0], string.Join(" ", command.Skip(1).Select(Quote)))
            {
                // Outside the project, so that its folder can be moved or deleted while the child lives.
                WorkingDirectory = Path.GetTempPath(),
                UseShellExecute = false,
                CreateNoWindow = true,
                RedirectStandardInput = true,
                RedirectStandardOutput = true,
                RedirectStandardError = true,
                StandardOutputEncoding = Encoding.UTF8,
                StandardErrorEncoding = Encoding.UTF8,
            };
            if (flagVariable != null)
                process.StartInfo.EnvironmentVariables[flagVariable] = "1";
            process.OutputDataReceived += Collect;
            process.ErrorDataReceived += Collect;
            try
            {
                process.Start();
            }
            catch (Win32Exception error)
            {
                output.Append($"Could not run {command[0]}: {error.Message}");
                return;
            }
            started = true;
            process.StandardInput.Close();
            process.BeginOutputReadLine();
            process.BeginErrorReadLine();
        }

        /// <summary>True once all of its output is in, too.</summary>
        public bool HasExited
        {
            get
            {
                lock (output)
                    return !started || openStreams == 0 && process.HasExited;
            }
        }

        public bool Succeeded => started && process.ExitCode == 0;

        /// <summary>Standard output and standard error together.</summary>
        public string Output
        {
            get
            {
                lock (output)
                    return output.ToString().Trim();
            }
        }

        /// <summary>Lets go of the program, which runs on.</summary>
        public void Dispose() => process.Dispose();

        void Collect(object sender, DataReceivedEventArgs line)
        {
            lock (output)
            {
                if (line.Data == null)
                    openStreams--;
                else
                    output.AppendLine(line.Data);
            }
        }

        /// <summary>Mono splits a command line by the shell's rules, except on Windows, where the program does.</summary>
        static string Quote(string argument)
        {
            var splitByMono = Type.GetType("Mono.Runtime") != null && !RuntimeInformation.IsOSPlatform(OSPlatform.Windows);
            return splitByMono
                ? "'" + argument.Replace("'", "'\\''") + "'"
                : "\"" + Regex.Replace(argument, @"(\\*)(""|\z)", match =>
                    match.Groups[1].Value + match.Groups[1].Value + (match.Groups[2].Length > 0 ? "\\\"" : "")) + "\"";
        }
    }
}
