using Fairdraw;
using UnityEngine;

/// <summary>Spawns every shape once before any comes again.</summary>
public class PieceSpawner : MonoBehaviour
{
    public GameObject[] shapes = new GameObject[0];
    public ulong seed = 42;

    Randomizer bag;

    void Awake() => bag = Randomizer.Bag(shapes.Length, seed);

    // In place of shapes[Random.Range(0, shapes.Length)].
    public void SpawnNext() => Instantiate(shapes[bag.Draw()], transform);

    void OnDestroy() => bag?.Dispose();
}
