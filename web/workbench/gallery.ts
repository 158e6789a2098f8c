/** Designs to start from, grouped by what a designer wishes for. */

import banner from "../../specs/banner.toml";
import boss from "../../specs/boss.toml";
import box from "../../specs/box.toml";
import cardOffer from "../../specs/card-offer.toml";
import chest from "../../specs/chest.toml";
import crit25 from "../../specs/crit-25.toml";
import diceDeck from "../../specs/dice-deck.toml";
import game from "../../specs/game.toml";
import levels from "../../specs/levels.toml";
import shop from "../../specs/shop.toml";
import spacedBag from "../../specs/spaced-bag.toml";
import tenPull from "../../specs/ten-pull.toml";
import tutorial from "../../specs/tutorial.toml";
import voiceLines from "../../specs/voice-lines.toml";
import whack from "../../specs/whack.toml";
import wolf from "../../specs/wolf.toml";

export interface Example {
  name: string;
  title: string;
  about: string;
  /** With none, the name is a preset's. */
  text?: string;
}

export const BLANK: Example = {
  name: "loot",
  title: "A blank loot table",
  about: "One item comes each time, by weight.",
  text: 'kind = "weighted"\n\n[items]\ncoins = 70\npotion = 25\nsword = 5\n',
};

export const GALLERY: Record<string, Example[]> = {
  Loot: [
    { name: "wolf", title: "A monster", about: "Each item has its own chance, and gold is rolled with dice.", text: wolf },
    { name: "game", title: "Several monsters", about: "Shared tables, a level gate, luck and rarities.", text: game },
    { name: "boss", title: "A boss", about: "Three gear rolls, and a legendary that waits for level 30.", text: boss },
    { name: "chest", title: "A chest", about: "Tables within tables.", text: chest },
    { name: "shop", title: "A shop", about: "Three different wares for each visit.", text: shop },
    { name: "card-offer", title: "A card offer", about: "Three cards, with pity on the rarity.", text: cardOffer },
  ],
  "Nobody waits for ever": [
    { name: "banner", title: "A gacha banner", about: "Soft and hard pity, and a 50/50.", text: banner },
    { name: "ten-pull", title: "A ten-pull", about: "Always a rare or better.", text: tenPull },
    { name: "box", title: "A prize box", about: "Refilled when the jackpot is won.", text: box },
    { name: "crit-25", title: "Critical hits", about: "One in four, without long droughts.", text: crit25 },
  ],
  "No clumps or repeats": [
    { name: "spaced-bag", title: "Missions", about: "Never the same type twice running.", text: spacedBag },
    { name: "voice-lines", title: "Voice lines", about: "None is heard again soon.", text: voiceLines },
    { name: "dice-deck", title: "Dice as a deck", about: "Every total comes about when it should.", text: diceDeck },
    { name: "tutorial", title: "Scripted first rewards", about: "And then a rotation.", text: tutorial },
  ],
  "The same level for everyone": [
    { name: "whack", title: "Whack-a-mole", about: "The same objects every time, in another order.", text: whack },
    { name: "levels", title: "Ten levels", about: "Each quicker than the last, with more bombs.", text: levels },
  ],
  "Falling blocks": [
    { name: "7-bag", title: "Modern Tetris", about: "One of each piece, shuffled." },
    { name: "nes", title: "The NES", about: "One reroll against a repeat." },
    { name: "gameboy", title: "The Game Boy", about: "A quarter of its L pieces are missing." },
    { name: "tgm2", title: "The Grand Master 2", about: "Six rolls to avoid the last four pieces." },
    { name: "uniform", title: "Plain chance", about: "Every piece is as likely, every time." },
  ],
};
