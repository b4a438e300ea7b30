# ruff: noqa: RUF001
"""Letters of different scripts that are drawn alike.

The groups are a selection from the confusables data of Unicode Technical Standard 39, by the
Unicode Consortium. No two ASCII letters share one, so names such as Ian and Lan stay apart.
"""

_GROUPS = """
    AΑАᎪᗅꓮ BΒВᏴᗷꓐꞴ CСᏟⲤꓚ DᎠᗞᗪꓓ EΕЕᎬⴹꓰ FϜᖴꓝꞘ GԌᏀᏳꓖ HΗНᎻᕼⲎꓧ IƖΙІӀⲒꓲ JͿЈᎫᒍꓙꞲ KΚКᏦᛕⲔꓗ
    LᏞᒪⳐꓡ MΜϺМᎷᗰᛖⲘꓟ NΝⲚꓠ OΟОՕଠዐⲞⵔꓳ PΡРᏢᑭⲢꓑ QԚⵕ RƦᎡᏒᖇꓣ SЅՏᏕᏚꓢ TΤТᎢⲦꓔ UՍሀᑌꓴ
    VѴᏙᐯⴸꓦ WԜᎳᏔꓪ XΧХᚷⲬⵝꓫꞳ YΥУҮᎩᎽⲨꓬ ZΖᏃꓜ
    aɑαа bƄЬᏏᑲᖯ cсᴄⲥꮯ dԁᏧᑯꓒ eеҽꬲ fքẝꞙꬵ gƍɡցᶃ hһհᏂ iıɩɪιіᎥꙇꭵ jϳј lǀӏᛁⵏ nոռ
    oοσоօഠဝჿᴏᴑⲟꬽ pρрⲣ qԛգզ rгᴦⲅꭇꭈꮁ sƽѕꜱꮪ uʋυսᴜꞟꭎꭒ vνѵᴠꮩ wɯѡԝաᴡꮃ xхᕁᕽ yɣʏγуүყᶌỿꭚ zᴢꮓ
    ÞϷ ßβ ĸκкᴋ ƏӘ ǝəә ƷЗӠ ɅΛЛ ɛεє ɜз ɸφф ʍмᴍ ʙв ʜн ΓГ ΠП ΦФ ΨѰ πпᴨ τтᴛ ψѱ
    へヘ イ亻 エ工 カ力 タ夕 ト卜 ニ二 ハ八 ロ口囗
"""

TO_PLAINEST = {ord(letter): group[0] for group in _GROUPS.split() for letter in group[1:]}
"""For `str.translate`: each letter becomes the first of its group."""
