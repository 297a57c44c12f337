using System.IO;
using System.Linq;
using UnityDouble;
using UnityEditor.AssetImporters;
using UnityEngine;

namespace UnityDouble
{
    static class Faults
    {
        /// <summary>Every importer objects to the lines that say BROKEN.</summary>
        public static int[] LinesOf(string path) => !File.Exists(Assets.OnDisk(path)) ? new int[0]
            : File.ReadAllLines(Assets.OnDisk(path)).Select((text, index) => text.Contains("BROKEN") ? index + 1 : 0).Where(line => line > 0).ToArray();
    }
}

namespace UnityEditor.Rendering
{
    public enum ShaderCompilerMessageSeverity { Error, Warning }
}

namespace UnityEditor.AssetImporters
{
    public enum ImportLogFlags { None, Error = 1 << 6, Warning = 1 << 7 }

    public sealed class ImportLog
    {
        public ImportLogEntry[] logEntries;

        public struct ImportLogEntry
        {
            public string message, file;
            public ImportLogFlags flags;
            public int line;
        }
    }
}

namespace UnityEditor
{
    public struct ShaderMessage
    {
        public string message, file;
        public Rendering.ShaderCompilerMessageSeverity severity;
        public int line;
    }

    public sealed partial class ShaderUtil
    {
        public static ShaderMessage[] GetComputeShaderMessages(ComputeShader s) => new ShaderMessage[0];

        public static ShaderMessage[] GetShaderMessages(Shader s) =>
            Faults.LinesOf(s.Asset.Path).Select(line => new ShaderMessage { message = "syntax error", file = s.Asset.Path, line = line }).ToArray();
    }

    public partial class AssetImporter
    {
        public static ImportLog GetImportLog(string path) => path.EndsWith(".shader") ? null : new ImportLog
        {
            logEntries = Faults.LinesOf(path).Select(line => new ImportLog.ImportLogEntry { message = "cannot be read", flags = ImportLogFlags.Error, line = line }).ToArray(),
        };
    }
}
