using System;
using System.Collections.Generic;
using System.IO;
using System.IO.Compression;
using System.Linq;
using System.Net;
using UnityDouble;
using UnityEngine;

namespace UnityDouble
{
    /// <summary>A PNG in the main camera's background colour, with one white dot, and a comment that says what was drawn.</summary>
    static class Png
    {
        static bool hasDot = true;

        /// <summary>With "true", pictures have one colour, as on a locked desktop.</summary>
        [HostCommand("desktop.locked")]
        static string Lock(string locked) => $"{hasDot = !bool.Parse(locked)}";

        public static byte[] Of(int width, int height, string subject)
        {
            var rows = new byte[((width + 7) / 8 + 1) * height];
            rows[1] = (byte)(hasDot ? 0x80 : 0);
            var back = Camera.main?.backgroundColor ?? default;
            var packed = new MemoryStream();
            using (var deflate = new DeflateStream(packed, CompressionMode.Compress))
                deflate.Write(rows, 0, rows.Length);
            var adler = rows.Aggregate((a: 1, b: 0), (sums, each) => ((sums.a + each) % 65521, (sums.b + sums.a + each) % 65521));
            return Bytes("\x89PNG\r\n\x1a\n")
                .Concat(Chunk("IHDR", Number(width).Concat(Number(height)).Concat(new byte[] { 1, 3, 0, 0, 0 })))
                .Concat(Chunk("PLTE", new[] { back.r, back.g, back.b, 1, 1, 1 }.Select(channel => (byte)Math.Round(channel * 255))))
                .Concat(Chunk("tEXt", Bytes($"Comment\0<{subject}>")))
                .Concat(Chunk("IDAT", new byte[] { 0x78, 1 }.Concat(packed.ToArray()).Concat(Number(adler.b << 16 | adler.a))))
                .Concat(Chunk("IEND", new byte[0])).ToArray();
        }

        static IEnumerable<byte> Chunk(string kind, IEnumerable<byte> data)
        {
            var crc = ~Bytes(kind).Concat(data).Aggregate(~0u, (sum, each) => Enumerable.Range(0, 8).Aggregate(sum ^ each, (bits, _) => bits >> 1 ^ (bits & 1) * 0xEDB88320));
            return Number(data.Count()).Concat(Bytes(kind)).Concat(data).Concat(Number((int)crc));
        }

        static byte[] Number(int value) => BitConverter.GetBytes(IPAddress.HostToNetworkOrder(value));

        static byte[] Bytes(string text) => text.Select(character => (byte)character).ToArray();
    }
}

namespace UnityEngine.Rendering
{
    public enum GraphicsDeviceType { Null = 4, Vulkan = 21 }
}

namespace UnityEngine
{
    public enum TextureFormat { RGB24 = 3 }

    public sealed class SystemInfo
    {
        public static Rendering.GraphicsDeviceType graphicsDeviceType =>
            Domain.HasFlag("-nographics") ? Rendering.GraphicsDeviceType.Null : Rendering.GraphicsDeviceType.Vulkan;
    }

    public static class ScreenCapture
    {
        internal static string Pending;

        public static void CaptureScreenshot(string filename) => Pending = filename;
    }

    public partial class Camera
    {
        public static Camera main => Native.State<Table>().ById.Values.OfType<Camera>().FirstOrDefault(camera => camera != null && camera.gameObject.tag == "MainCamera");

        public int pixelWidth => 640;
        public int pixelHeight => 480;

        public void Render() => targetTexture.Subject = name;
    }

    public partial class RenderTexture
    {
        internal string Subject;

        public static RenderTexture active { get; set; }

        public static RenderTexture GetTemporary(int width, int height, int depthBuffer) => new RenderTexture();
        public static void ReleaseTemporary(RenderTexture temp) => DestroyImmediate(temp);
    }

    public partial class Texture2D
    {
        byte[] png;

        public Texture2D() { }
        public Texture2D(int width, int height, TextureFormat textureFormat, bool mipChain) { }

        public void ReadPixels(Rect source, int destX, int destY) => png = Png.Of((int)source.width, (int)source.height, RenderTexture.active.Subject);
        public byte[] EncodeToPNG() => png;
    }
}

namespace UnityEditor
{
    public class SceneView : EditorWindow
    {
        public static SceneView lastActiveSceneView => null;

        public Camera camera => null;
    }
}

namespace UnityEditorInternal
{
    public partial class InternalEditorUtility
    {
        public static bool isApplicationActive => false;

        /// <summary>Each repaint writes some more of a pending screenshot, since Unity's appears neither at once nor whole.</summary>
        public static void RepaintAllViews()
        {
            if (ScreenCapture.Pending is not { } path)
                return;
            var png = Png.Of(800, 600, "Game view");
            var finishes = File.Exists(path);
            File.WriteAllBytes(path, finishes ? png : png.Take(30).ToArray());
            ScreenCapture.Pending = finishes ? null : path;
        }
    }
}
