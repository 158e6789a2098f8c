using System.Collections.Generic;
using Fairdraw;
using UnityEngine;

/// <summary>Drag wolf.toml onto its Loot field.</summary>
public class Monster : MonoBehaviour
{
    public SpecAsset loot = null;
    public string drop = "wolf";

    static ulong made;
    readonly List<Roll> rolls = new List<Roll>();
    Randomizer luck;

    // Each monster has a stream of its own, so that two made at one moment differ.
    void Awake() => luck = new Randomizer(loot.Spec, new Setup((ulong)System.DateTime.Now.Ticks).Numbered(made++));

    public void Die()
    {
        luck.Roll(drop, rolls);
        foreach (Roll roll in rolls) Debug.Log(roll.Quantity + " " + luck.Items[roll.Item]);
    }

    void OnDestroy() => luck?.Dispose();
}
