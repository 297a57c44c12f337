using UnityEditor;

namespace UnityCli.Editor
{
    /// <summary>What the bridge is told whenever it changes.</summary>
    struct EditorState
    {
        public bool isCompiling;
        public bool isUpdating;
        public bool isPlaying;
        public bool isPlayingOrWillChangePlaymode;
        public bool isPaused;
        public bool compilationFailed;

        /// <summary>
        /// A call that ran now would see, or change, what is about to be replaced. While playing, isCompiling can stay
        /// true until play ends, so it does not count.
        /// </summary>
        public bool isBusy => isCompiling && !isPlaying || isUpdating || isPlaying != isPlayingOrWillChangePlaymode;

        public static EditorState Capture() => new EditorState
        {
            isCompiling = EditorApplication.isCompiling,
            isUpdating = EditorApplication.isUpdating,
            isPlaying = EditorApplication.isPlaying,
            isPlayingOrWillChangePlaymode = EditorApplication.isPlayingOrWillChangePlaymode,
            isPaused = EditorApplication.isPaused,
            compilationFailed = EditorUtility.scriptCompilationFailed || Reflected.HasCompilationSetupErrors?.Invoke() == true,
        };

        // Equals would box on every tick.
        public bool SameAs(EditorState other) =>
            isCompiling == other.isCompiling && isUpdating == other.isUpdating && isPlaying == other.isPlaying
            && isPlayingOrWillChangePlaymode == other.isPlayingOrWillChangePlaymode && isPaused == other.isPaused
            && compilationFailed == other.compilationFailed;
    }
}
