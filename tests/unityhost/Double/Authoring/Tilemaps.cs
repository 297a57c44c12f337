using System;
using System.Collections.Generic;
using System.Linq;
using UnityDouble;

namespace UnityEngine
{
    [Serializable]
    public struct Matrix4x4
    {
        public float e00, e01, e02, e03, e10, e11, e12, e13, e20, e21, e22, e23, e30, e31, e32, e33;

        public float this[int row, int column]
        {
            get => (float)typeof(Matrix4x4).GetField($"e{row}{column}").GetValue(this);
            set
            {
                object boxed = this;
                typeof(Matrix4x4).GetField($"e{row}{column}").SetValue(boxed, value);
                this = (Matrix4x4)boxed;
            }
        }
    }

    public partial struct Vector3Int
    {
        public Vector3Int(int x, int y, int z) : this() => (this.x, this.y, this.z) = (x, y, z);

        public static Vector3Int operator +(Vector3Int a, Vector3Int b) => new Vector3Int(a.x + b.x, a.y + b.y, a.z + b.z);
    }
}

namespace UnityEngine.Tilemaps
{
    public partial class Tile
    {
        public Matrix4x4 transform => Get<Matrix4x4>("m_Transform");
    }

    /// <summary>It saves tiles, colours and matrices as Unity does, but with an entry for each cell, and no sprites.</summary>
    public partial class Tilemap
    {
        public Tilemap()
        {
            Declare<Pair>("m_Tiles");
            Declare<Counted<TileBase>>("m_TileAssetArray");
            Declare<Counted<Matrix4x4>>("m_TileMatrixArray");
            Declare<Counted<Color>>("m_TileColorArray");
        }

        public Vector3Int origin => Get<Vector3Int>("m_Origin");
        public Vector3Int size => Get<Vector3Int>("m_Size");

        public int GetTilesRangeCount(Vector3Int startPosition, Vector3Int endPosition) => Range(startPosition, endPosition).Count;
        public Color GetColor(Vector3Int position) => Cells()[position].color;
        public Matrix4x4 GetTransformMatrix(Vector3Int position) => Cells()[position].matrix;
        public TileFlags GetTileFlags(Vector3Int position) => (Cells()[position].tile as Tile)?.flags ?? TileFlags.None;
        public void SetColor(Vector3Int position, Color color) => Edit(cells => cells[position].color = color);
        public void SetTransformMatrix(Vector3Int position, Matrix4x4 transform) => Edit(cells => cells[position].matrix = transform);

        public int GetTilesRangeNonAlloc(Vector3Int startPosition, Vector3Int endPosition, Vector3Int[] positions, TileBase[] tiles)
        {
            var found = Range(startPosition, endPosition);
            for (var i = 0; i < found.Count; i++)
                (positions[i], tiles[i]) = (found[i].Key, found[i].Value.tile);
            return found.Count;
        }

        public void SetTiles(Vector3Int[] positionArray, TileBase[] tileArray) => Edit(cells =>
        {
            var (low, high) = (origin, origin + size);
            foreach (var (at, tile) in positionArray.Zip(tileArray, ValueTuple.Create))
            {
                if (tile == null)
                {
                    cells.Remove(at);
                    continue;
                }
                cells[at] = new Cell { tile = tile, color = (tile as Tile)?.color ?? default, matrix = (tile as Tile)?.transform ?? default };
                low = new Vector3Int(Math.Min(low.x, at.x), Math.Min(low.y, at.y), Math.Min(low.z, at.z));
                high = new Vector3Int(Math.Max(high.x, at.x + 1), Math.Max(high.y, at.y + 1), Math.Max(high.z, at.z + 1));
            }
            Set("m_Origin", low);
            Set("m_Size", new Vector3Int(high.x - low.x, high.y - low.y, high.z - low.z));
        });

        void Declare<T>(string name) => NativeData.Children[NativeData.Children.IndexOf(NativeData[name])] = Codec.Capture(name, typeof(T[]), null);

        List<KeyValuePair<Vector3Int, Cell>> Range(Vector3Int start, Vector3Int end) => Cells()
            .Where(cell => (cell.Key.y, cell.Key.x).CompareTo((start.y, start.x)) >= 0 && (cell.Key.y, cell.Key.x).CompareTo((end.y, end.x)) <= 0).ToList();

        Dictionary<Vector3Int, Cell> Cells()
        {
            var (tiles, matrices, colors) = (Get<Counted<TileBase>[]>("m_TileAssetArray"), Get<Counted<Matrix4x4>[]>("m_TileMatrixArray"), Get<Counted<Color>[]>("m_TileColorArray"));
            return Get<Pair[]>("m_Tiles").ToDictionary(pair => pair.first, pair => new Cell
            {
                tile = tiles[pair.second.m_TileIndex].m_Data,
                matrix = matrices[pair.second.m_TileMatrixIndex].m_Data,
                color = colors[pair.second.m_TileColorIndex].m_Data,
            });
        }

        void Edit(Action<Dictionary<Vector3Int, Cell>> change)
        {
            var cells = Cells();
            change(cells);
            Set("m_Tiles", cells.Select((cell, i) => new Pair { first = cell.Key, second = new Indices { m_TileIndex = i, m_TileMatrixIndex = i, m_TileColorIndex = i } }).ToArray());
            Set("m_TileAssetArray", cells.Values.Select(cell => new Counted<TileBase> { m_Data = cell.tile }).ToArray());
            Set("m_TileMatrixArray", cells.Values.Select(cell => new Counted<Matrix4x4> { m_Data = cell.matrix }).ToArray());
            Set("m_TileColorArray", cells.Values.Select(cell => new Counted<Color> { m_Data = cell.color }).ToArray());
        }

        sealed class Cell
        {
            public TileBase tile;
            public Matrix4x4 matrix;
            public Color color;
        }

        [Serializable]
        sealed class Pair
        {
            public Vector3Int first;
            public Indices second;
        }

        [Serializable]
        sealed class Indices
        {
            public int m_TileIndex, m_TileMatrixIndex, m_TileColorIndex;
        }

        [Serializable]
        sealed class Counted<T>
        {
            public int m_RefCount = 1;
            public T m_Data;
        }
    }
}
