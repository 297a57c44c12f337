using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using System.Threading.Tasks;
using UnityDouble;
using UnityEngine;

namespace UnityEditor
{
    public sealed partial class AssetDatabase
    {
        static partial void Refreshed() => Compilation.CompilationPipeline.RequestIfChanged();
    }

    public sealed partial class EditorApplication
    {
        public static string applicationContentsPath => Environment.GetEnvironmentVariable("UNITYHOST_CONTENTS");
    }
}

namespace UnityEditor.Compilation
{
    public enum CompilerMessageType { Error, Warning, Info }

    public struct CompilerMessage
    {
        public string message;
        public string file;
        public int line;
        public int column;
        public CompilerMessageType type;
    }

    /// <summary>
    /// Compiles the project's scripts that the host was not given ready-made. As in Unity, a pending request counts
    /// as compiling, a failure brings no reload, and sources that have not changed bring no messages. A broken assembly
    /// definition raises no event at all, and a cancelled build only the first.
    /// </summary>
    public static class CompilationPipeline
    {
        const int TicksBeforeStart = 3;

        static readonly string Root = Path.GetDirectoryName(Application.dataPath);
        static readonly string Output = Path.Combine(Root, "Library", "ScriptAssemblies", "Assembly-CSharp-Changed.dll");
        static Task<string> compiler;

        public static event Action<object> compilationStarted;
        public static event Action<object> compilationFinished;
        public static event Action<string, CompilerMessage[]> assemblyCompilationFinished;

        static State state => Native.State<State>();

        public static void RequestScriptCompilation() => (state.Countdown, Flags.Current.IsCompiling) = (TicksBeforeStart, true);

        /// <summary>Takes "cancelled", or the path of an assembly definition that is broken until this is given nothing.</summary>
        [HostCommand("compile.fault")]
        static string Fault(string fault) => state.Fault = fault;

        internal static bool HasSetupError => state.Fault.EndsWith(".asmdef");

        internal static void RequestIfChanged()
        {
            if (Fingerprint() != state.Compiled)
                RequestScriptCompilation();
        }

        [InitializeOnLoadMethod]
        static void Load()
        {
            state.Compiled ??= Fingerprint();
            Flags.Current.IsCompiling &= !state.Reloading;
            state.Reloading = false;
            Domain.Ticking += Tick;
        }

        static void Tick()
        {
            if (compiler is { IsCompleted: true })
                Finish();
            else if (compiler == null && state.Countdown > 0 && --state.Countdown == 0)
                Start();
        }

        static void Start()
        {
            LogEntries.RemoveSticky();
            if (HasSetupError)
                LogEntries.Add(LogEntries.StickyError, $"Assembly with name 'Twice' already exists ({state.Fault})", file: state.Fault);
            else
                Domain.Raise(compilationStarted, new object());
            if (state.Fault != "")
            {
                Flags.Current.IsCompiling = false;
                return;
            }
            var changed = Fingerprint() != state.Compiled;
            state.Compiled = Fingerprint();
            compiler = changed ? Task.Run(Compile) : Task.FromResult<string>(null);
        }

        static void Finish()
        {
            if (compiler.Result is { } printed)
                Report(printed);
            compiler = null;
            Domain.Raise(compilationFinished, new object());
            Flags.Current.IsCompiling = state.Reloading = !Flags.Current.CompilationFailed;
            if (state.Reloading)
                Domain.RequestReload();
        }

        static void Report(string printed)
        {
            var messages = Regex.Matches(printed, @"^(.+)\((\d+),(\d+)\): (error|warning) .*\S", RegexOptions.Multiline).Cast<Match>()
                .Select(match => new CompilerMessage
                {
                    message = match.Value, file = match.Groups[1].Value, line = int.Parse(match.Groups[2].Value), column = int.Parse(match.Groups[3].Value),
                    type = match.Groups[4].Value == "error" ? CompilerMessageType.Error : CompilerMessageType.Warning,
                }).ToArray();
            Flags.Current.CompilationFailed = printed.Contains("error CS");
            LogEntries.RemoveCompileMessages();
            foreach (var message in messages)
                LogEntries.Add(message.type == CompilerMessageType.Error ? LogEntries.CompileError : LogEntries.CompileWarning, message.message, "", message.file, message.line);
            Domain.Raise(assemblyCompilationFinished, Output, messages);
        }

        static string Compile()
        {
            Directory.CreateDirectory(Path.GetDirectoryName(Output));
            var words = Environment.GetEnvironmentVariable("UNITYHOST_CSC").Split('\n')
                .Concat(Domain.Assemblies.Where(assembly => assembly.Location != "").Select(assembly => "-r:" + assembly.Location))
                .Concat(new[] { "-target:library", "-define:UNITY_EDITOR", "-out:" + Output })
                .Concat(Sources()).ToList();
            using var process = Process.Start(new ProcessStartInfo(words[0], string.Join(" ", words.Skip(1).Select(word => $"\"{word}\"")))
            {
                WorkingDirectory = Root, UseShellExecute = false, RedirectStandardOutput = true,
                Environment = { ["DOTNET_SYSTEM_GLOBALIZATION_INVARIANT"] = "1" },
            });
            return process.StandardOutput.ReadToEnd();
        }

        static string[] Sources()
        {
            var readyMade = Environment.GetEnvironmentVariable("UNITYHOST_SCRIPTS").Split('\n');
            return Directory.GetFiles(Application.dataPath, "*.cs", SearchOption.AllDirectories)
                .Where(path => !readyMade.Contains(Path.GetFileName(path))).Select(path => path.Substring(Root.Length + 1)).OrderBy(path => path).ToArray();
        }

        static string Fingerprint() => string.Join("\0", Sources().Select(path => path + File.ReadAllText(Path.Combine(Root, path))));

        sealed class State
        {
            public int Countdown;
            public string Compiled;
            public string Fault = "";
            public bool Reloading;
        }
    }
}

namespace UnityEditor.Scripting.ScriptCompilation
{
    class CompilationSetupErrorsTracker
    {
        internal static bool HaveCompilationSetupErrorsNative() => Compilation.CompilationPipeline.HasSetupError;
    }
}
