using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.Tilemaps;
using Object = UnityEngine.Object;

namespace UnityCli.Editor
{
    /// <summary>
    /// A Tilemap's cells, through its own methods, so that scripted tiles and colliders follow. Cells travel as one flat
    /// list with x, y, z and the index of a brush for each. A brush is a tile, and perhaps a colour and a matrix.
    /// </summary>
    static class TilemapPrimitives
    {
        [Primitive("tilemap.read")]
        static object Read(Args args, Turn turn)
        {
            var tilemap = (Tilemap)args.Target();
            var (start, end) = (tilemap.origin, tilemap.origin + tilemap.size);
            var positions = new Vector3Int[tilemap.GetTilesRangeCount(start, end)];
            var tiles = new TileBase[positions.Length];
            var count = tilemap.GetTilesRangeNonAlloc(start, end, positions, tiles);
            var indices = new Dictionary<(TileBase tile, Color? color, Matrix4x4? matrix), int>();
            var (cells, brushes, places) = (new List<int>(), new List<object>(), new Places(turn));
            for (var i = 0; i < count; i++)
            {
                var brush = BrushAt(tilemap, positions[i], tiles[i]);
                if (!indices.TryGetValue(brush, out var index))
                {
                    index = indices[brush] = brushes.Count;
                    brushes.Add(new
                    {
                        tile = places.Reference(brush.tile),
                        color = brush.color is { } color ? new[] { color.r, color.g, color.b, color.a } : null,
                        matrix = brush.matrix is { } matrix ? Enumerable.Range(0, 16).Select(at => matrix[at / 4, at % 4]).ToArray() : null,
                    });
                }
                cells.AddRange(new[] { positions[i].x, positions[i].y, positions[i].z, index });
            }
            return new { cells, brushes, bounds = BoundsOf(tilemap), places = places.Rows };
        }

        /// <summary>A brush without a tile erases.</summary>
        [Primitive("tilemap.write")]
        static object Write(Args args, Turn turn)
        {
            var tilemap = (Tilemap)args.Target();
            var change = new Change(turn, tilemap);
            var brushes = args.Objects("brushes").Select(brush => ToBrush(brush, tilemap)).ToList();
            var numbers = args.List("cells").Select(number => (int)(long)number).ToArray();
            var cells = Enumerable.Range(0, numbers.Length / 4)
                .Select(i => (position: new Vector3Int(numbers[4 * i], numbers[4 * i + 1], numbers[4 * i + 2]), brush: brushes[numbers[4 * i + 3]])).ToList();
            var positions = cells.Select(cell => cell.position).ToArray();
            // As the Tile Palette does: Undo.RecordObject is not meant for a Tilemap's cells.
            if (change.IsUndoable)
                Undo.RegisterCompleteObjectUndo(new Object[] { tilemap, tilemap.gameObject }, turn.Name);
            // Emptied first, so that no cell keeps the colour or the matrix that it had.
            tilemap.SetTiles(positions, new TileBase[positions.Length]);
            tilemap.SetTiles(positions, cells.Select(cell => cell.brush.tile).ToArray());
            foreach (var (position, brush) in cells.Where(cell => cell.brush.color != null || cell.brush.matrix != null))
            {
                var flags = tilemap.GetTileFlags(position);
                if (brush.color != null && flags.HasFlag(TileFlags.LockColor) || brush.matrix != null && flags.HasFlag(TileFlags.LockTransform))
                    throw PrimitiveException.NotAllowed(
                        $"'{AssetDatabase.GetAssetPath(brush.tile)}' locks the colour or the transform of its cells. Set its `flags` to None.");
                if (brush.color is { } color)
                    tilemap.SetColor(position, color);
                if (brush.matrix is { } matrix)
                    tilemap.SetTransformMatrix(position, matrix);
            }
            if (!change.IsUndoable)
                EditorUtility.SetDirty(tilemap);
            return BoundsOf(tilemap);
        }

        /// <summary>The colour and the matrix of a scripted tile's cell are the script's work, so they are left out.</summary>
        static (TileBase tile, Color? color, Matrix4x4? matrix) BrushAt(Tilemap tilemap, Vector3Int position, TileBase tile)
        {
            if (tile == null || tile.GetType() != typeof(Tile))
                return (tile, null, null);
            var (plain, color, matrix) = ((Tile)tile, tilemap.GetColor(position), tilemap.GetTransformMatrix(position));
            return (tile, color.Equals(plain.color) ? (Color?)null : color, matrix.Equals(plain.transform) ? (Matrix4x4?)null : matrix);
        }

        static (TileBase tile, Color? color, Matrix4x4? matrix) ToBrush(Args brush, Tilemap tilemap)
        {
            var (color, elements, matrix) = (brush.Floats("color"), brush.Floats("matrix"), new Matrix4x4());
            for (var at = 0; at < elements.Length; at++)
                matrix[at / 4, at % 4] = elements[at];
            return (
                (TileBase)References.Resolve(brush["tile"], tilemap),
                color.Length == 0 ? (Color?)null : new Color(color[0], color[1], color[2], color[3]),
                elements.Length == 0 ? (Matrix4x4?)null : matrix);
        }

        static int[] BoundsOf(Tilemap tilemap) => new[] { tilemap.origin.x, tilemap.origin.y, tilemap.origin.z, tilemap.size.x, tilemap.size.y, tilemap.size.z };
    }
}
