"""What the synthetic emails are made of: sentences, and the words that fill their gaps.

Earlier entries of a list are drawn more often than later ones. The writers are the desks of
projects, known by code names.
"""

FILLERS = {
    "project": """lighthouse compass granite glacier comet lantern anchor canyon horizon meteor
        beacon summit prism orbit quartz tundra monsoon nebula pendulum estuary falcon cobalt
        lagoon mosaic pebble rainbow sandstone thunder volcano waterfall zenith acorn badger
        cactus dolphin eclipse fjord geyser heron iceberg jigsaw kestrel limestone magnet nutmeg
        otter penguin quasar riverbed seashell tortoise uplands viaduct walnut xylophone
        yardstick zeppelin basalt chestnut drawbridge equinox firefly gondola hedgehog inkwell
       """,
    "day": "today tomorrow monday friday tuesday thursday wednesday tonight saturday sunday",
    "month": """january march june september april october february may november july december
        august""",
    "paper": """report schedule draft budget contract invoice agenda summary proposal forecast
        spreadsheet memo timetable estimate minutes slides checklist manual diagram survey
        statement receipt outline handbook roster ledger abstract appendix chart table letter form
        syllabus transcript blueprint inventory brochure questionnaire itinerary log map worksheet
        manuscript bibliography specification newsletter glossary poster""",
    "event": """meeting review call workshop seminar interview lunch audit briefing lecture
        inspection rehearsal tutorial conference visit demonstration retreat presentation
        discussion session tour launch handover induction exam picnic reception debate trial
        ceremony breakfast drill hearing colloquium""",
    "team": """project finance research sales design planning legal support operations marketing
        engineering library payroll safety facilities purchasing transport admissions archive
        catering laboratory logistics maintenance publishing quality recruitment security software
        statistics teaching warehouse editorial accounts chemistry physics biology geology""",
    "place": """office lobby boardroom canteen annex studio basement courtyard gallery hall depot
        garden theatre kitchen foyer terrace lounge station corridor auditorium attic cafe museum
        harbour campus factory clinic observatory greenhouse gym pavilion""",
    "thing": """printer server meter database laptop projector pump sensor network scanner boiler
        lift router camera valve generator website microscope freezer cable monitor keyboard
        battery alarm thermostat van copier antenna compressor turbine filter gauge pipeline
        spectrometer telescope whiteboard switchboard microphone radiator""",
    "figure": """numbers totals dates volumes costs figures prices names rates hours results
        readings margins targets measurements addresses deadlines quantities averages expenses
        percentages references labels units balances codes grades samples salaries dimensions""",
    "check": """review check update confirm approve sign read revise send print forward file
        correct finish share discuss verify compare shorten translate submit return circulate
        proofread complete amend upload copy scan""",
    "done": """attached updated revised finished checked signed sent approved corrected printed
        shared filed drafted reviewed uploaded prepared amended received scanned submitted
        rewritten shortened merged circulated annotated""",
    "state": """ready late missing fine wrong complete unclear overdue pending broken delayed
        unchanged outdated incomplete accurate confusing cancelled available faulty working slow
        noisy repaired offline stable""",
    "goods": """watches software vitamins holidays phones sunglasses perfume handbags gadgets
        trainers jewellery cruises laptops coffee mattresses headphones cartridges tickets flights
        chocolates candles rugs tablets cameras blenders wallets bracelets teapots umbrellas
        bicycles sofas lamps toys games posters slippers pillows drones speakers luggage kettles
        necklaces jackets hammocks barbecues guitars telescopes treadmills scarves earrings""",
    "prize": """prize voucher bonus gift reward jackpot coupon refund holiday rebate fortune
        cruise upgrade hamper payout giveaway trophy windfall sample membership discount
        scholarship inheritance yacht villa car diamond""",
    "hype": """free amazing exclusive special cheap incredible guaranteed instant huge fantastic
        unbeatable premium luxury genuine secret fabulous massive sensational stunning ultimate
        brilliant spectacular unique revolutionary magical golden superb irresistible legendary
        wonderful dazzling deluxe extraordinary marvellous phenomenal miraculous glamorous
        astonishing splendid tremendous""",
    "act": """click order claim buy join register subscribe reply apply visit download enter
        redeem activate unlock reserve shop hurry enrol respond browse collect""",
    "gain": """money cash income savings profits credit wealth earnings points followers luck energy
        confidence success returns traffic dividends happiness rewards miles customers fitness
        popularity shares pension""",
    "deal": """offer deal sale bargain promotion opportunity lottery clearance draw contest loan
        mortgage investment subscription bundle package plan scheme auction raffle sweepstake
        policy franchise programme""",
    "sum": "hundreds thousands millions dollars pounds euros dozens plenty loads heaps",
}

WORK = (
    "please {check} the {paper} before {day}.",
    "i have {done} the {paper} for the {team} {event}.",
    "the {team} team will {check} the {figure} {day}.",
    "can we move the {event} to {day}?",
    "the {project} desk says the {thing} in the {place} is {state}.",
    "please let the {project} desk know if the {figure} look {state}.",
    "the {month} {paper} is {done}, and the {project} desk will {check} it.",
    "our next {event} will be in the {place} {day}.",
    "could you ask the {project} desk about the {month} {figure}?",
    "thanks for your help with the {team} {paper}.",
    "the {project} and {project} crews will join the {event} after lunch.",
    "the {thing} was {state} again, so the {event} started late.",
    "i think the {figure} on the second page need another look.",
    "we agreed that {team} should keep the old {thing} until {month}.",
    "here are my notes from the {event} with the {project} desk.",
    "sorry for the delay, the {paper} is still {state}.",
    "who has the key to the {place}?",
    "is anyone free to cover the {event} {day}?",
    "we need to order another {thing} for the {team} group.",
    "there is no money left in the {team} budget for {goods}.",
)

PITCH = (
    "{act} now for your {hype} {prize}.",
    "{hype} {goods} at {hype} prices, {day} only!",
    "you have been selected for our {hype} {deal}.",
    "double your {gain} with this {hype} {deal}.",
    "why pay more for {goods} and {goods}?",
    "congratulations, a {hype} {prize} is waiting for you!",
    "{act} here and save {sum} on {goods}.",
    "this {deal} will expire {day}, so please {act} soon.",
    "earn {sum} from home, with no risk and no experience.",
    "our {hype} {goods} ship worldwide within hours.",
    "every winner gets a {prize} and {hype} {goods}.",
    "want more {gain}? just {act} online.",
    "please confirm your account to receive the {prize}.",
    "to unsubscribe from this {deal} list, follow the link.",
    "satisfied customers love our {goods}, and you will too!",
    "limited stock: {act} before {month} ends.",
)

EITHER = (
    "let me know what you think.",
    "more information is available on the website.",
    "please reply by {day}.",
    "i hope you are having a good week.",
    "this is a quick reminder about {day}.",
    "call the {project} desk with any questions.",
    "we look forward to hearing from you.",
    "you will find the details below.",
    "did you see my last message?",
    "it should only take a minute of your time.",
)

SUBJECTS = {
    False: ("{team} {event}", "{month} {paper}", "the {thing}", "{event} {day}", "a question"),
    True: ("{hype} {goods}", "your {prize}", "{hype} {deal}", "a question", "{day}"),
}
GREETINGS = (
    "hi {project} desk,",
    "hello,",
    "dear {project} desk,",
    "good morning,",
    "dear friend,",
)
FAREWELLS = tuple(
    farewell + ", the {project} desk" for farewell in ("thanks", "regards", "best wishes", "cheers")
)

# Too common to tell anything, so they are kept out of the dictionary.
STOP_WORDS = """a about after again an and another any are at be been before by can could crews
    desk did for from has have having here hi i if in is it me my no on only our should so still
    that the there this to too until was we what who why with within you your"""
