using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEditor.Compilation;

namespace UnityCli.Editor
{
    /// <summary>Counts compiles and keeps the latest one's messages. A broken assembly definition starts none, and a cancelled one never finishes.</summary>
    static class Compiles
    {
        const string StartedKey = "UnityCli.CompilesStarted";
        const string FinishedKey = "UnityCli.CompilesFinished";
        const string Messages = "CompilerMessages";

        static readonly List<CompilerMessage> collected = new List<CompilerMessage>();

        [InitializeOnLoadMethod]
        static void Subscribe()
        {
            CompilationPipeline.compilationStarted += _ =>
            {
                collected.Clear();
                SessionState.SetInt(StartedKey, SessionState.GetInt(StartedKey, 0) + 1);
            };
            CompilationPipeline.assemblyCompilationFinished += (_, messages) => collected.AddRange(messages);
            CompilationPipeline.compilationFinished += _ =>
            {
                Kept.Set(Messages, collected.Select(message => new { message.type, message.file, message.line, message.column, message.message }));
                SessionState.SetInt(FinishedKey, SessionState.GetInt(StartedKey, 0));
            };
        }

        [Primitive("compile.state")]
        static object State(Args args, Turn turn) => new
        {
            flags = EditorState.Capture(),
            domain = EditorLink.Domain,
            started = SessionState.GetInt(StartedKey, 0),
            finished = SessionState.GetInt(FinishedKey, 0),
        };

        [Primitive("compile.messages")]
        static object Latest(Args args, Turn turn) => Kept.Get(Messages) ?? new object[0];
    }
}
