using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEditor.Rendering;
using UnityEngine;

namespace UnityCli.Editor
{
    /// <summary>The errors of the project's own assets that this Editor has imported. An asset is watched until it has none.</summary>
    sealed class ImportErrors : AssetPostprocessor
    {
        const string WatchedKey = "UnityCli.ImportsToCheck";

        static HashSet<string> watched;

        static HashSet<string> Watched =>
            watched ??= new HashSet<string>(SessionState.GetString(WatchedKey, "").Split(new[] { '\n' }, StringSplitOptions.RemoveEmptyEntries));

        [InitializeOnLoadMethod]
        static void Subscribe() => AssemblyReloadEvents.beforeAssemblyReload += () => SessionState.SetString(WatchedKey, string.Join("\n", Watched));

        static void OnPostprocessAllAssets(string[] imported, string[] deleted, string[] moved, string[] movedFrom) =>
            Watched.UnionWith(imported.Concat(moved).Where(path => !FileUtil.GetPhysicalPath(path).Replace('\\', '/').Contains("Library/PackageCache/")));

        [Primitive("compile.import_errors")]
        static object List(Args args, Turn turn)
        {
            var errors = Watched.ToList().Where(path => DiskChanges.FileAt(path).Exists).OrderBy(path => path, StringComparer.Ordinal)
                .SelectMany(asset => ShaderErrors(asset).Concat(UnityVersions.ImportErrors(asset))
                    .Select(error => new { asset, error.message, error.file, error.line }))
                .Distinct().ToList();
            watched = new HashSet<string>(errors.Select(error => error.asset));
            return errors;
        }

        /// <summary>Unity knows only those of the variants that it has compiled so far.</summary>
        static IEnumerable<(string message, string file, int line)> ShaderErrors(string path)
        {
            var isShader = System.IO.Path.GetExtension(path).ToLowerInvariant() is ".shader" or ".compute" or ".shadergraph";
            var messages = (isShader ? AssetDatabase.LoadMainAssetAtPath(path) : null) switch
            {
                Shader shader => ShaderUtil.GetShaderMessages(shader),
                ComputeShader compute => ShaderUtil.GetComputeShaderMessages(compute),
                _ => new ShaderMessage[0],
            };
            return messages.Where(each => each.severity == ShaderCompilerMessageSeverity.Error).Select(each => (each.message, each.file, each.line));
        }
    }
}
