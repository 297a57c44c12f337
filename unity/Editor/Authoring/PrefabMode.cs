using UnityEditor;
using UnityEditor.SceneManagement;

namespace UnityCli.Editor
{
    /// <summary>The prefab that the user has open. Its objects are in a preview scene, which SceneManager does not list.</summary>
    static class PrefabMode
    {
        /// <summary>What a request gives as its <c>scene</c> to work there.</summary>
        public const string Handle = "@prefabMode";

        /// <summary>Null outside Prefab Mode.</summary>
        public static PrefabStage Stage => PrefabStageUtility.GetCurrentPrefabStage() is { } stage && stage != null ? stage : null;

        public static string Unsaved => Stage is { scene: { isDirty: true } } stage ? stage.assetPath : null;

        /// <summary>With Auto Save, Unity writes a change to the prefab's file at its next tick.</summary>
        public static void RequireChangeable(PrefabStage stage)
        {
            var path = stage.assetPath;
            if (EditorApplication.isPlaying)
                throw PrimitiveException.NotAllowed($"In Play Mode only the loaded scenes can be changed, not '{path}'. Stop playing first.");
            if (DiskChanges.SinceImport(path))
                throw PrimitiveException.NotAllowed(
                    $"'{path}' has changed on disk since it was opened in Prefab Mode. Run `unitycli editor refresh` first.",
                    new { reason = "changed_on_disk", path });
        }

        [Primitive("prefabMode.state")]
        static object State(Args args, Turn turn) => new { path = Stage?.assetPath, isDirty = Unsaved != null };
    }
}
