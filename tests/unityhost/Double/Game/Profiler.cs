using System;
using System.Collections.Generic;
using System.Linq;
using Unity.Profiling.LowLevel.Unsafe;
using UnityEditor.Profiling;

namespace UnityEditorInternal
{
    /// <summary>Every frame has the same made-up samples, but for each tenth, in which one is slow. It keeps few frames.</summary>
    public static class ProfilerDriver
    {
        const int FramesKept = 8;

        public static bool enabled { get; set; }
        public static bool profileEditor { get; set; } = true;
        public static bool deepProfiling => false;
        public static int lastFrameIndex { get; private set; } = -1;

        public static HierarchyFrameDataView GetHierarchyFrameDataView(int frameIndex, int threadIndex, HierarchyFrameDataView.ViewModes viewMode, int sortColumn, bool sortAscending) =>
            new HierarchyFrameDataView(frameIndex % 10 == 0) { valid = frameIndex > lastFrameIndex - FramesKept };

        internal static void EndFrame() => lastFrameIndex += enabled ? 1 : 0;
    }
}

namespace UnityEditor.Profiling
{
    public class HierarchyFrameDataView : IDisposable
    {
        public const int columnDontSort = -1, columnCalls = 3, columnGcMemory = 4, columnSelfTime = 6;

        // The bytes include those of the children.
        readonly (int parent, string name, float selfMs, float bytes)[] items;

        internal HierarchyFrameDataView(bool slow) => items = new[]
        {
            (-1, "Main Thread", 0f, 5100f), (0, "EditorLoop", 30f, 5000f), (0, "PlayerLoop", 0.5f, 100f), (2, "WaitForTargetFPS", 12f, 0f),
            (2, "BehaviourUpdate", 0.5f, 100f), (4, "Enemy.Update()", 2f, 100f), (5, "GC.Alloc", 0f, 100f), (2, "Physics.Simulate", slow ? 21f : 1f, 0f),
        };

        public enum ViewModes { Default, MergeSamplesWithTheSameName }

        public bool valid { get; internal set; }

        public int GetRootItemID() => 0;
        public string GetItemName(int id) => items[id].name;
        public void GetItemChildren(int id, List<int> children) => children.AddRange(Enumerable.Range(0, items.Length).Where(item => items[item].parent == id));
        public float GetItemColumnDataAsFloat(int id, int column) => column switch { columnSelfTime => items[id].selfMs, columnGcMemory => items[id].bytes, _ => 1 };
        public void Dispose() { }
    }
}

namespace Unity.Profiling.LowLevel.Unsafe
{
    public struct ProfilerRecorderDescription
    {
        public string Name { get; internal set; }
    }

    public struct ProfilerRecorderHandle
    {
        string name;

        public static void GetAvailable(List<ProfilerRecorderHandle> handles) =>
            handles.AddRange(new[] { "Draw Calls Count", "Vertices Count" }.Select(name => new ProfilerRecorderHandle { name = name }));

        public static ProfilerRecorderDescription GetDescription(ProfilerRecorderHandle handle) => new ProfilerRecorderDescription { Name = handle.name };
    }
}

namespace Unity.Profiling
{
    [Flags]
    public enum ProfilerRecorderOptions { StartImmediately = 1, Default = 24 }

    public struct ProfilerRecorderSample
    {
        public long Value => 42;
    }

    public struct ProfilerRecorder
    {
        readonly int capacity;

        public ProfilerRecorder(ProfilerRecorderHandle statHandle, int capacity, ProfilerRecorderOptions options) => (this.capacity, Undisposed) = (capacity, Undisposed + 1);

        /// <summary>For tests; Unity has no such member.</summary>
        public static int Undisposed { get; private set; }

        public bool Valid => true;

        public ProfilerRecorderSample[] ToArray() => new ProfilerRecorderSample[capacity];
        public void Dispose() => Undisposed--;
    }
}
