using System;
using System.Collections.Generic;
using System.Linq;
using Unity.Profiling;
using Unity.Profiling.LowLevel.Unsafe;
using UnityEditor.Profiling;
using UnityEditorInternal;

namespace UnityCli.Editor
{
    /// <summary>Records the main thread's PlayerLoop and some counters. It adds to the Profiler's frames, and never clears them.</summary>
    sealed class Profiling
    {
        readonly List<object> frames = new List<object>();
        readonly List<(string name, ProfilerRecorder recorder)> counters = new List<(string, ProfilerRecorder)>();
        HashSet<string> leftOut;
        int next = int.MaxValue;

        [Primitive("profile.enable")]
        static object Enable(Args args, Turn turn)
        {
            var session = GameSession.Held;
            session.Change(false, ProfilerDriver.profileEditor, value => ProfilerDriver.profileEditor = value);
            session.Change(true, ProfilerDriver.enabled, value => ProfilerDriver.enabled = value);
            return new { deep = ProfilerDriver.deepProfiling };
        }

        /// <summary>Counters are named by how their names end, since some versions have one for each render path.</summary>
        [Primitive("profile.record")]
        static object Record(Args args, Turn turn)
        {
            var session = GameSession.Held;
            var profiling = session.State<Profiling>();
            profiling.leftOut = new HashSet<string>(args.Strings("leftOut"));
            profiling.next = ProfilerDriver.lastFrameIndex + 1 + args.Int("skip");
            var (endings, handles) = (args.Strings("counters"), new List<ProfilerRecorderHandle>());
            ProfilerRecorderHandle.GetAvailable(handles);
            foreach (var handle in handles)
            {
                var name = ProfilerRecorderHandle.GetDescription(handle).Name;
                if (!endings.Any(ending => name.EndsWith(ending, StringComparison.Ordinal)))
                    continue;
                var recorder = new ProfilerRecorder(handle, args.Int("frames"), ProfilerRecorderOptions.Default | ProfilerRecorderOptions.StartImmediately);
                session.OnEnd(() => recorder.Dispose());
                profiling.counters.Add((name, recorder));
            }
            // The Profiler keeps only its latest frames.
            session.EachTick(profiling.ReadNewFrames);
            return null;
        }

        [Primitive("profile.read")]
        static object Read(Args args, Turn turn)
        {
            var profiling = GameSession.Held.State<Profiling>();
            var counters = profiling.counters.Where(counter => counter.recorder.Valid)
                .Select(counter => new { counter.name, values = counter.recorder.ToArray().Select(sample => sample.Value) });
            return new { profiling.frames, counters };
        }

        void ReadNewFrames()
        {
            for (; next <= ProfilerDriver.lastFrameIndex; next++)
            {
                using var view = ProfilerDriver.GetHierarchyFrameDataView(
                    next, 0, HierarchyFrameDataView.ViewModes.MergeSamplesWithTheSameName, HierarchyFrameDataView.columnDontSort, false);
                if (view is not { valid: true })
                    continue;
                var samples = new Dictionary<string, float[]>();
                foreach (var loop in Children(view, view.GetRootItemID()).Where(item => view.GetItemName(item) == "PlayerLoop"))
                    Add(view, loop, samples);
                if (samples.Count > 0)
                    frames.Add(samples);
            }
        }

        /// <summary>Sums [milliseconds, bytes, calls] by name, each without what its children took.</summary>
        void Add(HierarchyFrameDataView view, int item, Dictionary<string, float[]> samples)
        {
            var name = view.GetItemName(item);
            if (leftOut.Contains(name))
                return;
            if (!samples.TryGetValue(name, out var sums))
                samples[name] = sums = new float[3];
            sums[0] += view.GetItemColumnDataAsFloat(item, HierarchyFrameDataView.columnSelfTime);
            sums[1] += view.GetItemColumnDataAsFloat(item, HierarchyFrameDataView.columnGcMemory);
            sums[2] += view.GetItemColumnDataAsFloat(item, HierarchyFrameDataView.columnCalls);
            foreach (var child in Children(view, item))
            {
                // An allocation is a sample of its own, and its bytes belong to the code that made it.
                if (view.GetItemName(child) == "GC.Alloc")
                    continue;
                sums[1] -= view.GetItemColumnDataAsFloat(child, HierarchyFrameDataView.columnGcMemory);
                Add(view, child, samples);
            }
        }

        static List<int> Children(HierarchyFrameDataView view, int item)
        {
            var children = new List<int>();
            view.GetItemChildren(item, children);
            return children;
        }
    }
}
