<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="fr">
 <!-- Machine-translated. Corrections from native speakers are welcome. -->
 <context>
  <name>Semseg</name>
  <message>
   <source>'{label}' has no effect on the method {method}.</source>
   <translation>« {label} » est sans effet sur la méthode {method}.</translation>
  </message>
  <message>
   <source>'{text}' is not a known coordinate system.</source>
   <translation>« {text} » n’est pas un système de coordonnées connu.</translation>
  </message>
  <message>
   <source>'{text}' is not a list of class rules such as 3,4=5; 64=1.</source>
   <translation>« {text} » n’est pas une liste de règles de classes telle que 3,4=5; 64=1.</translation>
  </message>
  <message>
   <source>'{word}' is not a class code from 0 to 255, or a range such as 3-5.</source>
   <translation>« {word} » n’est ni un code de classe de 0 à 255, ni un intervalle tel que 3-5.</translation>
  </message>
  <message>
   <source>1 for steep, 2 for rolling and 3 for flat terrain.</source>
   <translation>1 pour les fortes pentes, 2 pour un terrain vallonné, 3 pour un terrain plat.</translation>
  </message>
  <message>
   <source>1 if no check failed, otherwise 0</source>
   <translation>1 si aucun contrôle n'a échoué, sinon 0</translation>
  </message>
  <message>
   <source>1. Name the class</source>
   <translation>1. Nommer la classe</translation>
  </message>
  <message>
   <source>2. Mark examples on the map</source>
   <translation>2. Marquer des exemples sur la carte</translation>
  </message>
  <message>
   <source>3. Apply it to the whole point cloud</source>
   <translation>3. L'appliquer à tout le nuage de points</translation>
  </message>
  <message>
   <source>A GeoPackage with the layer 'water'.</source>
   <translation>Un GeoPackage contenant la couche « water ».</translation>
  </message>
  <message>
   <source>A GeoTIFF interpolated from the output's ground points.</source>
   <translation>Un GeoTIFF interpolé à partir des points sol de la sortie.</translation>
  </message>
  <message>
   <source>A GeoTIFF of points per square metre, without noise.</source>
   <translation>Un GeoTIFF du nombre de points par mètre carré, bruit exclu.</translation>
  </message>
  <message>
   <source>A GeoTIFF of the highest point in each cell.</source>
   <translation>Un GeoTIFF du point le plus haut de chaque cellule.</translation>
  </message>
  <message>
   <source>A LAS, LAZ or COPC file, a VPC, a folder of tiles, EPT, or COPC by URL.</source>
   <translation>Un fichier LAS, LAZ ou COPC, un VPC, un dossier de dalles, un EPT, ou un COPC par URL.</translation>
  </message>
  <message>
   <source>A correction still changes ground points that are 1.5 m or more above the surrounding terrain. For training, ground, water, rail and road polygons also exclude the objects above them. Height limits and listed classes override this option.</source>
   <translation>Une correction modifie tout de même les points sol situés à 1,5 m ou plus au-dessus du terrain environnant. Pour l’entraînement, les polygones de sol, d’eau, de voie ferrée et de route excluent aussi les objets situés au-dessus. Les limites de hauteur et les classes listées priment sur cette option.</translation>
  </message>
  <message>
   <source>A forest does not learn from partial labels: {count:,} points.</source>
   <translation>Une forêt n’apprend pas à partir d’étiquettes partielles : {count:,} points.</translation>
  </message>
  <message>
   <source>A ground-fcn model from Train network. It overrides the method.</source>
   <translation>Un modèle ground-fcn issu d’Entraîner un réseau. Il remplace la méthode.</translation>
  </message>
  <message>
   <source>A network or a random forest; airborne and street are the bundled networks. Default: the one that suits the geometry of the points.</source>
   <translation>Un réseau ou une forêt aléatoire ; airborne et street sont les réseaux fournis. Par défaut : celui qui convient à la géométrie des points.</translation>
  </message>
  <message>
   <source>A network, which may have added classes already. Default: the bundled airborne network.</source>
   <translation>Un réseau, qui peut déjà avoir des classes ajoutées. Par défaut : le réseau aéroporté fourni.</translation>
  </message>
  <message>
   <source>A pit-free GeoTIFF of the height of vegetation.</source>
   <translation>Un GeoTIFF sans puits de la hauteur de la végétation.</translation>
  </message>
  <message>
   <source>A point has a value that is not a number.</source>
   <translation>Un point a une valeur qui n’est pas un nombre.</translation>
  </message>
  <message>
   <source>A point on each object, or a polygon around it.</source>
   <translation>Un point sur chaque objet, ou un polygone autour.</translation>
  </message>
  <message>
   <source>A raster of {columns:,} by {rows:,} cells is too large. Set an extent or a larger cell size.</source>
   <translation>Un raster de {columns:,} par {rows:,} cellules est trop grand. Indiquez une emprise ou des cellules plus grandes.</translation>
  </message>
  <message>
   <source>A scheduler needs Dask. Install the package 'distributed'.</source>
   <translation>Un ordonnanceur nécessite Dask. Installez le paquet « distributed ».</translation>
  </message>
  <message>
   <source>A second point cloud, shown above the section</source>
   <translation>Un second nuage de points, affiché au-dessus de la coupe</translation>
  </message>
  <message>
   <source>A tile crashed every Dask worker that processed it: {cause}</source>
   <translation>Une dalle a fait tomber chaque worker Dask qui l’a traitée : {cause}</translation>
  </message>
  <message>
   <source>AHN</source>
   <translation>AHN</translation>
  </message>
  <message>
   <source>ASPRS</source>
   <translation>ASPRS</translation>
  </message>
  <message>
   <source>About the spacing of ground points.</source>
   <translation>À peu près l’espacement des points sol.</translation>
  </message>
  <message>
   <source>About {steps:,} steps in {time} on this device.</source>
   <translation>Environ {steps:,} pas en {time} sur ce périphérique.</translation>
  </message>
  <message>
   <source>About {time} for a square kilometre on this device.</source>
   <translation>Environ {time} par kilomètre carré sur ce périphérique.</translation>
  </message>
  <message>
   <source>Above a line</source>
   <translation>Au-dessus d'une ligne</translation>
  </message>
  <message>
   <source>Accuracy metrics appear here after Evaluate or training.</source>
   <translation>Les mesures de précision s’affichent ici après Évaluer ou un entraînement.</translation>
  </message>
  <message>
   <source>Action</source>
   <translation>Action</translation>
  </message>
  <message>
   <source>Add a class code…</source>
   <translation>Ajouter un code de classe…</translation>
  </message>
  <message>
   <source>Add a class from examples</source>
   <translation>Ajouter une classe à partir d'exemples</translation>
  </message>
  <message>
   <source>Add a point cloud to the project first.</source>
   <translation>Ajoutez d'abord un nuage de points au projet.</translation>
  </message>
  <message>
   <source>Add class</source>
   <translation>Ajouter une classe</translation>
  </message>
  <message>
   <source>Add confidence</source>
   <translation>Ajouter la confiance</translation>
  </message>
  <message>
   <source>Add entropy</source>
   <translation>Ajouter l’entropie</translation>
  </message>
  <message>
   <source>Add gate weights or certainty</source>
   <translation>Ajouter les poids des portes ou la certitude</translation>
  </message>
  <message>
   <source>Add height above ground</source>
   <translation>Ajouter la hauteur au-dessus du sol</translation>
  </message>
  <message>
   <source>Add the standard rules between these schemes</source>
   <translation>Ajouter les règles standard entre ces nomenclatures</translation>
  </message>
  <message>
   <source>Add this code</source>
   <translation>Ajouter ce code</translation>
  </message>
  <message>
   <source>Additional predictions</source>
   <translation>Prédictions supplémentaires</translation>
  </message>
  <message>
   <source>Additional tiles</source>
   <translation>Dalles supplémentaires</translation>
  </message>
  <message>
   <source>Adds geometric features of each point's neighbourhood as attributes.</source>
   <translation>Ajoute comme attributs les descripteurs géométriques du voisinage de chaque point.</translation>
  </message>
  <message>
   <source>Adds one class to a network, from a few marked examples.</source>
   <translation>Ajoute une classe à un réseau, à partir de quelques exemples marqués.</translation>
  </message>
  <message>
   <source>Adds the attribute HeightAboveGround, in the vertical unit of the CRS, or replaces Z with it. The terrain comes from existing ground points, and from the automatic ground filter where there are none. The tool can also classify vegetation by height as low (3), medium (4) and high (5), and write a canopy height model (CHM).</source>
   <translation>Ajoute l’attribut HeightAboveGround, dans l’unité verticale du SCR, ou remplace Z par celui-ci. Le terrain provient des points sol existants, et du filtre de sol automatique là où il n’y en a pas. L’outil peut aussi classer la végétation par hauteur en basse (3), moyenne (4) et haute (5), et écrire un modèle numérique de canopée (MNC).</translation>
  </message>
  <message>
   <source>Adds the layer changes: new, demolished and changed buildings.</source>
   <translation>Ajoute la couche changes : bâtiments nouveaux, démolis et modifiés.</translation>
  </message>
  <message>
   <source>Against the reference {name}.</source>
   <translation>Par rapport à la référence {name}.</translation>
  </message>
  <message>
   <source>All files (*.*)</source>
   <translation>Tous les fichiers (*.*)</translation>
  </message>
  <message>
   <source>All points</source>
   <translation>Tous les points</translation>
  </message>
  <message>
   <source>An NVIDIA GPU is present but unused: {cause}</source>
   <translation>Un GPU NVIDIA est présent mais inutilisé : {cause}</translation>
  </message>
  <message>
   <source>An attribute from 0 (certain) to 1 (maximum uncertainty).</source>
   <translation>Un attribut de 0 (certain) à 1 (incertitude maximale).</translation>
  </message>
  <message>
   <source>An attribute with the probability of each point's class.</source>
   <translation>Un attribut donnant la probabilité de la classe de chaque point.</translation>
  </message>
  <message>
   <source>An error is the ground TIN minus the surveyed elevation. VVA has no limit.</source>
   <translation>L'erreur est l'altitude du TIN du sol moins l'altitude levée. La VVA n'a pas de limite.</translation>
  </message>
  <message>
   <source>Anisotropy</source>
   <translation>Anisotropie</translation>
  </message>
  <message>
   <source>Apple GPU</source>
   <translation>GPU Apple</translation>
  </message>
  <message>
   <source>Architecture</source>
   <translation>Architecture</translation>
  </message>
  <message>
   <source>Architecture preset</source>
   <translation>Préréglage de l’architecture</translation>
  </message>
  <message>
   <source>Area (m²)</source>
   <translation>Surface (m²)</translation>
  </message>
  <message>
   <source>Areas</source>
   <translation>Zones</translation>
  </message>
  <message>
   <source>As published</source>
   <translation>Comme publié</translation>
  </message>
  <message>
   <source>As published: 9 scales of 16</source>
   <translation>Comme publié : 9 échelles de 16</translation>
  </message>
  <message>
   <source>Assesses the accuracy of a classification against reference labels.</source>
   <translation>Évalue la précision d’une classification par rapport à des étiquettes de référence.</translation>
  </message>
  <message>
   <source>Assign only the added classes</source>
   <translation>N'attribuer que les classes ajoutées</translation>
  </message>
  <message>
   <source>Assign the highlighted class</source>
   <translation>Attribuer la classe en surbrillance</translation>
  </message>
  <message>
   <source>Assign the highlighted class with every gesture</source>
   <translation>Attribuer la classe en surbrillance à chaque geste</translation>
  </message>
  <message>
   <source>Assigns points the class of the polygon that contains them.</source>
   <translation>Donne aux points la classe du polygone qui les contient.</translation>
  </message>
  <message>
   <source>At other scales it is two voxels.</source>
   <translation>Aux autres échelles, il vaut deux voxels.</translation>
  </message>
  <message>
   <source>Attributes with the scale weights of msg-transformer, or the certainty of ground-fcn.</source>
   <translation>Attributs montrant l’échelle choisie par msg-transformer, ou la certitude de ground-fcn.</translation>
  </message>
  <message>
   <source>Augmentation</source>
   <translation>Augmentation</translation>
  </message>
  <message>
   <source>Automatic</source>
   <translation>Automatique</translation>
  </message>
  <message>
   <source>Automatic (fastest available)</source>
   <translation>Automatique (le plus rapide disponible)</translation>
  </message>
  <message>
   <source>Bare earth</source>
   <translation>Sol nu</translation>
  </message>
  <message>
   <source>Base model</source>
   <translation>Modèle de base</translation>
  </message>
  <message>
   <source>Batch size</source>
   <translation>Taille du lot</translation>
  </message>
  <message>
   <source>Below a line</source>
   <translation>Au-dessous d'une ligne</translation>
  </message>
  <message>
   <source>Below the terrain.</source>
   <translation>Sous le terrain.</translation>
  </message>
  <message>
   <source>Best for airborne data with few labels.</source>
   <translation>Idéal pour des données aéroportées peu étiquetées.</translation>
  </message>
  <message>
   <source>Best mean IoU: {score:.1%}, at epoch {epoch}</source>
   <translation>Meilleure IoU moyenne : {score:.1%}, à l’époque {epoch}</translation>
  </message>
  <message>
   <source>Breaklines</source>
   <translation>Lignes de rupture</translation>
  </message>
  <message>
   <source>Bridge</source>
   <translation>Pont</translation>
  </message>
  <message>
   <source>Bridge deck</source>
   <translation>Tablier de pont</translation>
  </message>
  <message>
   <source>Browse…</source>
   <translation>Parcourir…</translation>
  </message>
  <message>
   <source>Brush</source>
   <translation>Pinceau</translation>
  </message>
  <message>
   <source>Build an offline bundle for another computer</source>
   <translation>Créer un paquet hors ligne pour un autre ordinateur</translation>
  </message>
  <message>
   <source>Building</source>
   <translation>Bâtiment</translation>
  </message>
  <message>
   <source>Building COPC</source>
   <translation>Construction du COPC</translation>
  </message>
  <message>
   <source>Building classes</source>
   <translation>Classes de bâtiments</translation>
  </message>
  <message>
   <source>Buildings</source>
   <translation>Bâtiments</translation>
  </message>
  <message>
   <source>By default 40, or 50 as published.</source>
   <translation>Par défaut 40, ou 50 comme publié.</translation>
  </message>
  <message>
   <source>By the client's codes, such as 20=#ff8800.</source>
   <translation>Par code du client, par exemple 20=#ff8800.</translation>
  </message>
  <message>
   <source>By the client's codes, such as 20=Roof.</source>
   <translation>Par code du client, par exemple 20=Toit.</translation>
  </message>
  <message>
   <source>CHM cell size</source>
   <translation>Taille de cellule du MNC</translation>
  </message>
  <message>
   <source>COPC</source>
   <translation>COPC</translation>
  </message>
  <message>
   <source>COPC requires at least one point. Write LAZ instead of {path}.</source>
   <translation>Le format COPC exige au moins un point. Écrivez un LAZ au lieu de {path}.</translation>
  </message>
  <message>
   <source>CPU</source>
   <translation>CPU</translation>
  </message>
  <message>
   <source>CPU only</source>
   <translation>Processeur seulement</translation>
  </message>
  <message>
   <source>CPU, without PyTorch</source>
   <translation>CPU, sans PyTorch</translation>
  </message>
  <message>
   <source>CRS for point clouds without one</source>
   <translation>SCR des nuages de points qui n’en ont pas</translation>
  </message>
  <message>
   <source>CRS of the checkpoints</source>
   <translation>SCR des points de contrôle</translation>
  </message>
  <message>
   <source>CSF: cloth rigidness</source>
   <translation>CSF : rigidité du tissu</translation>
  </message>
  <message>
   <source>CUDA cannot be used: {cause}</source>
   <translation>CUDA est inutilisable : {cause}</translation>
  </message>
  <message>
   <source>Cancel</source>
   <translation>Annuler</translation>
  </message>
  <message>
   <source>Cancelled in the first epoch. The model after {count:,} steps is {path}.</source>
   <translation>Annulé pendant la première époque. Le modèle après {count:,} pas est {path}.</translation>
  </message>
  <message>
   <source>Cancelled. No unfinished file was kept.</source>
   <translation>Annulé. Aucun fichier inachevé n’a été conservé.</translation>
  </message>
  <message>
   <source>Cancelled. The best model so far is {path}. The same settings resume the run.</source>
   <translation>Annulé. Le meilleur modèle obtenu est {path}. Les mêmes réglages reprennent l’entraînement.</translation>
  </message>
  <message>
   <source>Cannot create the lock file {path}.</source>
   <translation>Impossible de créer le fichier de verrouillage {path}.</translation>
  </message>
  <message>
   <source>Cannot create {path}: {cause}. The path may be too long, or contain an invalid character.</source>
   <translation>Impossible de créer {path} : {cause}. Le chemin est peut-être trop long ou contient un caractère non valide.</translation>
  </message>
  <message>
   <source>Cannot download {url}: {cause}.</source>
   <translation>Impossible de télécharger {url} : {cause}.</translation>
  </message>
  <message>
   <source>Cannot reach the Dask scheduler {address}: {cause}</source>
   <translation>Impossible de joindre l’ordonnanceur Dask {address} : {cause}</translation>
  </message>
  <message>
   <source>Cannot read {path} as GeoJSON: {cause}.</source>
   <translation>Impossible de lire {path} comme GeoJSON : {cause}.</translation>
  </message>
  <message>
   <source>Cannot read {path} as a virtual point cloud: {cause}.</source>
   <translation>Impossible de lire {path} comme nuage de points virtuel : {cause}.</translation>
  </message>
  <message>
   <source>Cannot read {path}: {cause}.</source>
   <translation>Impossible de lire {path} : {cause}.</translation>
  </message>
  <message>
   <source>Cannot write the image {path}.</source>
   <translation>Impossible d’écrire l’image {path}.</translation>
  </message>
  <message>
   <source>Cannot write to {path}: {cause}.</source>
   <translation>Impossible d’écrire dans {path} : {cause}.</translation>
  </message>
  <message>
   <source>Canopy height model (CHM)</source>
   <translation>Modèle numérique de canopée (MNC)</translation>
  </message>
  <message>
   <source>Car</source>
   <translation>Voiture</translation>
  </message>
  <message>
   <source>Carried through, not predicted</source>
   <translation>Repris de l’entrée, non prédits</translation>
  </message>
  <message>
   <source>Cell size</source>
   <translation>Taille de cellule</translation>
  </message>
  <message>
   <source>Cells</source>
   <translation>Cellules</translation>
  </message>
  <message>
   <source>Cells with a first return</source>
   <translation>Cellules avec un premier retour</translation>
  </message>
  <message>
   <source>Chainage: {metres:.1f} m</source>
   <translation>Abscisse : {metres:.1f} m</translation>
  </message>
  <message>
   <source>Changed</source>
   <translation>Modifié</translation>
  </message>
  <message>
   <source>Changes</source>
   <translation>Changements</translation>
  </message>
  <message>
   <source>Check</source>
   <translation>Contrôler</translation>
  </message>
  <message>
   <source>Check quality</source>
   <translation>Contrôler la qualité</translation>
  </message>
  <message>
   <source>Checked against the {specification}. Files: {files:,}. Points: {points:,}. Area: {area:,.3f} km².</source>
   <translation>Contrôle selon la {specification}. Fichiers : {files:,}. Points : {points:,}. Surface : {area:,.3f} km².</translation>
  </message>
  <message>
   <source>Checkpoint</source>
   <translation>Point de contrôle</translation>
  </message>
  <message>
   <source>Checkpoints</source>
   <translation>Points de contrôle</translation>
  </message>
  <message>
   <source>Checkpoints that are not enclosed by ground points, and not used: {count}.</source>
   <translation>Points de contrôle non entourés de points sol, et non utilisés : {count}.</translation>
  </message>
  <message>
   <source>Checks a classified point cloud against the USGS Lidar Base Specification, and finds likely errors.</source>
   <translation>Contrôle un nuage de points classé selon la Lidar Base Specification de l'USGS, et repère les erreurs probables.</translation>
  </message>
  <message>
   <source>Choose a model file</source>
   <translation>Choisir un fichier de modèle</translation>
  </message>
  <message>
   <source>Choose a point cloud layer.</source>
   <translation>Choisissez une couche de nuage de points.</translation>
  </message>
  <message>
   <source>Choose a preset file</source>
   <translation>Choisir un fichier de préréglage</translation>
  </message>
  <message>
   <source>Choose an empty folder under Offline bundle.</source>
   <translation>Choisissez un dossier vide sous Paquet hors ligne.</translation>
  </message>
  <message>
   <source>Civil structure</source>
   <translation>Ouvrage d’art</translation>
  </message>
  <message>
   <source>Class</source>
   <translation>Classe</translation>
  </message>
  <message>
   <source>Class 0 is unlabelled. Add 1 if it contains trees or buildings.</source>
   <translation>La classe 0 est non étiquetée. Ajoutez 1 si elle contient des arbres ou des bâtiments.</translation>
  </message>
  <message>
   <source>Class code</source>
   <translation>Code de classe</translation>
  </message>
  <message>
   <source>Class codes</source>
   <translation>Codes de classe</translation>
  </message>
  <message>
   <source>Class colours</source>
   <translation>Couleurs des classes</translation>
  </message>
  <message>
   <source>Class field</source>
   <translation>Champ de classe</translation>
  </message>
  <message>
   <source>Class name</source>
   <translation>Nom de la classe</translation>
  </message>
  <message>
   <source>Class names</source>
   <translation>Noms des classes</translation>
  </message>
  <message>
   <source>Class scheme</source>
   <translation>Nomenclature des classes</translation>
  </message>
  <message>
   <source>Class {code} has two different rules in '{text}'.</source>
   <translation>La classe {code} a deux règles différentes dans « {text} ».</translation>
  </message>
  <message>
   <source>Class {code} is {name} in the base model. The examples extend it.</source>
   <translation>La classe {code} est {name} dans le modèle de base. Les exemples l'étendent.</translation>
  </message>
  <message>
   <source>Class {code} is {name} in the base model. Those points become unclassified.</source>
   <translation>La classe {code} est {name} dans le modèle de base. Ces points deviennent non classés.</translation>
  </message>
  <message>
   <source>Class {code}, {name}, has another meaning than in the base model, so the terrain does not constrain it.</source>
   <translation>La classe {code}, {name}, n'a pas le même sens que dans le modèle de base : le terrain ne la contraint donc pas.</translation>
  </message>
  <message>
   <source>Class {code}, {name}, is delivered as {new_code}, {new_name}.</source>
   <translation>La classe {code}, {name}, est livrée en {new_code}, {new_name}.</translation>
  </message>
  <message>
   <source>Class {code}, {name}: IoU {iou:.1%}.</source>
   <translation>Classe {code}, {name} : IoU {iou:.1%}.</translation>
  </message>
  <message>
   <source>Class {code}, {name}: retained from the base model.</source>
   <translation>Classe {code}, {name} : conservée du modèle de base.</translation>
  </message>
  <message>
   <source>Class {code}, {name}: {count:,} points.</source>
   <translation>Classe {code}, {name} : {count:,} points.</translation>
  </message>
  <message>
   <source>Class-balanced cross-entropy</source>
   <translation>Entropie croisée équilibrée par classe</translation>
  </message>
  <message>
   <source>Classes</source>
   <translation>Classes</translation>
  </message>
  <message>
   <source>Classified cloud</source>
   <translation>Nuage classé</translation>
  </message>
  <message>
   <source>Classified point cloud</source>
   <translation>Nuage de points classé</translation>
  </message>
  <message>
   <source>Classified point cloud with confidence</source>
   <translation>Nuage de points classé avec confiance</translation>
  </message>
  <message>
   <source>Classifies a planar surface by region growing from seed points.</source>
   <translation>Classe une surface plane par croissance de région à partir de points germes.</translation>
  </message>
  <message>
   <source>Classifies bare-earth points as ground, and the other editable points as unclassified. The automatic method has no parameters: it preserves ridges, cliff edges and embankments, and excludes low outliers, bridges and roofs up to 300 m wide. Use SMRF, CSF or PTD where a specification requires them. By default, ground is added only in areas without ground points.</source>
   <translation>Classe les points du sol nu en sol, et les autres points modifiables en non classé. La méthode automatique n’a aucun paramètre : elle préserve les crêtes, les bords de falaise et les remblais, et exclut les points bas aberrants, les ponts et les toits jusqu’à 300 m de large. Utilisez SMRF, CSF ou PTD lorsqu’un cahier des charges l’exige. Par défaut, le sol n’est ajouté que dans les zones sans points sol.</translation>
  </message>
  <message>
   <source>Classifies ground (bare earth) points.</source>
   <translation>Classe les points sol (sol nu).</translation>
  </message>
  <message>
   <source>Classifies ground, vegetation and buildings with a deep neural network.</source>
   <translation>Classe le sol, la végétation et les bâtiments avec un réseau de neurones profond.</translation>
  </message>
  <message>
   <source>Classifies noise, ground, vegetation and buildings in one run.</source>
   <translation>Classe le bruit, le sol, la végétation et les bâtiments en une seule exécution.</translation>
  </message>
  <message>
   <source>Classifies outliers as low and high noise.</source>
   <translation>Classe les points aberrants en bruit bas et bruit haut.</translation>
  </message>
  <message>
   <source>Classifies points with a random forest on geometric features.</source>
   <translation>Classe les points avec une forêt aléatoire sur des descripteurs géométriques.</translation>
  </message>
  <message>
   <source>Classify</source>
   <translation>Classer</translation>
  </message>
  <message>
   <source>Classify ground</source>
   <translation>Classer le sol</translation>
  </message>
  <message>
   <source>Classify noise</source>
   <translation>Classer le bruit</translation>
  </message>
  <message>
   <source>Classify tile</source>
   <translation>Classer une dalle</translation>
  </message>
  <message>
   <source>Classify tile writes them next to the point cloud.</source>
   <translation>Classer une dalle les écrit à côté du nuage de points.</translation>
  </message>
  <message>
   <source>Classify with forest</source>
   <translation>Classer avec une forêt</translation>
  </message>
  <message>
   <source>Classify with network</source>
   <translation>Classer avec un réseau</translation>
  </message>
  <message>
   <source>Classifying the point cloud…</source>
   <translation>Classification du nuage de points…</translation>
  </message>
  <message>
   <source>Click an object, or drag an outline around it. Right-click a mark to remove it.</source>
   <translation>Cliquez sur un objet, ou tracez un contour autour. Un clic droit sur une marque la supprime.</translation>
  </message>
  <message>
   <source>Click an orange cell to see those points on the map.</source>
   <translation>Cliquez sur une case orange pour voir ces points sur la carte.</translation>
  </message>
  <message>
   <source>Cloth simulation (CSF)</source>
   <translation>Simulation de tissu (CSF)</translation>
  </message>
  <message>
   <source>Code</source>
   <translation>Code</translation>
  </message>
  <message>
   <source>Collecting diagnostics</source>
   <translation>Collecte du diagnostic</translation>
  </message>
  <message>
   <source>Colour</source>
   <translation>Couleur</translation>
  </message>
  <message>
   <source>Columns</source>
   <translation>Colonnes</translation>
  </message>
  <message>
   <source>Columns of the checkpoints</source>
   <translation>Colonnes des points de contrôle</translation>
  </message>
  <message>
   <source>Columns: {names}.</source>
   <translation>Colonnes : {names}.</translation>
  </message>
  <message>
   <source>Compare</source>
   <translation>Comparer</translation>
  </message>
  <message>
   <source>Compared with the input in the report and the ranking.</source>
   <translation>Comparées à l’entrée dans le rapport et le classement.</translation>
  </message>
  <message>
   <source>Compiling and testing the engine</source>
   <translation>Compilation et test du moteur</translation>
  </message>
  <message>
   <source>Compute features</source>
   <translation>Calculer les descripteurs</translation>
  </message>
  <message>
   <source>Computes the confusion matrix and per-class accuracy. Points are matched by position, so the two point clouds may have different point orders, or be overlapping scans. Classes that a tool only copied from its input are not evaluated.</source>
   <translation>Calcule la matrice de confusion et la précision par classe. Les points sont appariés par position : les deux nuages de points peuvent donc avoir des ordres différents, ou être des scans qui se recouvrent. Les classes qu’un outil a seulement copiées de son entrée ne sont pas évaluées.</translation>
  </message>
  <message>
   <source>Computes the height of each point above the ground.</source>
   <translation>Calcule la hauteur de chaque point au-dessus du sol.</translation>
  </message>
  <message>
   <source>Computing features</source>
   <translation>Calcul des descripteurs</translation>
  </message>
  <message>
   <source>Computing outputs</source>
   <translation>Calcul des sorties</translation>
  </message>
  <message>
   <source>Conductors</source>
   <translation>Conducteurs</translation>
  </message>
  <message>
   <source>Confidence {value:.0%}</source>
   <translation>Confiance {value:.0%}</translation>
  </message>
  <message>
   <source>Confusion</source>
   <translation>Confusion</translation>
  </message>
  <message>
   <source>Confusion matrix</source>
   <translation>Matrice de confusion</translation>
  </message>
  <message>
   <source>Constant</source>
   <translation>Constant</translation>
  </message>
  <message>
   <source>Contains class codes, or names such as Building. Default: the field 'class'.</source>
   <translation>Contient des codes, ou des noms anglais tels que Building. Par défaut, le champ « class ».</translation>
  </message>
  <message>
   <source>Converts XYZ or CSV text, Semantic3D files and labelled PLY to LAZ.</source>
   <translation>Convertit en LAZ du texte XYZ ou CSV, des fichiers Semantic3D et des PLY étiquetés.</translation>
  </message>
  <message>
   <source>Coordinate reference system (CRS)</source>
   <translation>Système de coordonnées de référence (SCR)</translation>
  </message>
  <message>
   <source>Coordinates</source>
   <translation>Coordonnées</translation>
  </message>
  <message>
   <source>Coordinates are rounded to {step:g}.</source>
   <translation>Les coordonnées sont arrondies à {step:g}.</translation>
  </message>
  <message>
   <source>Copy diagnostics</source>
   <translation>Copier le diagnostic</translation>
  </message>
  <message>
   <source>Correct: other points are not changed</source>
   <translation>Corriger : les autres points ne changent pas</translation>
  </message>
  <message>
   <source>Cosine</source>
   <translation>Cosinus</translation>
  </message>
  <message>
   <source>Cosine with warm restarts</source>
   <translation>Cosinus avec redémarrages à chaud</translation>
  </message>
  <message>
   <source>Counter-example</source>
   <translation>Contre-exemple</translation>
  </message>
  <message>
   <source>Counter-examples</source>
   <translation>Contre-exemples</translation>
  </message>
  <message>
   <source>Counting classes</source>
   <translation>Comptage des classes</translation>
  </message>
  <message>
   <source>Create rasters</source>
   <translation>Créer des rasters</translation>
  </message>
  <message>
   <source>Create sample point cloud</source>
   <translation>Créer un nuage de points d’exemple</translation>
  </message>
  <message>
   <source>Create training labels: other points become class 0</source>
   <translation>Créer des étiquettes d’entraînement : tout le reste passe en classe 0</translation>
  </message>
  <message>
   <source>Creating the environment</source>
   <translation>Création de l’environnement</translation>
  </message>
  <message>
   <source>Cropping extent</source>
   <translation>Emprise de découpage</translation>
  </message>
  <message>
   <source>Crops per training step. The default depends on the architecture. A GPU is used better by 16 or more.</source>
   <translation>Extraits par pas d'entraînement. La valeur par défaut dépend de l'architecture. Un GPU est mieux utilisé à partir de 16.</translation>
  </message>
  <message>
   <source>Cross-entropy</source>
   <translation>Entropie croisée</translation>
  </message>
  <message>
   <source>Cross-section</source>
   <translation>Coupe</translation>
  </message>
  <message>
   <source>Crowns</source>
   <translation>Houppiers</translation>
  </message>
  <message>
   <source>Ctrl and a number key binds that key to the highlighted class.</source>
   <translation>Ctrl et une touche numérique associe cette touche à la classe en surbrillance.</translation>
  </message>
  <message>
   <source>Cylinder radius at scale 0</source>
   <translation>Rayon du cylindre à l’échelle 0</translation>
  </message>
  <message>
   <source>DALES</source>
   <translation>DALES</translation>
  </message>
  <message>
   <source>DTM cell size</source>
   <translation>Taille de cellule du MNT</translation>
  </message>
  <message>
   <source>Dask scheduler</source>
   <translation>Ordonnanceur Dask</translation>
  </message>
  <message>
   <source>Data void</source>
   <translation>Lacune de données</translation>
  </message>
  <message>
   <source>Data voids</source>
   <translation>Lacunes de données</translation>
  </message>
  <message>
   <source>Data voids cover {area:,.0f} m². Acceptable voids, on water, on roofs or in building shadows: {count:,}.</source>
   <translation>Les lacunes couvrent {area:,.0f} m². Lacunes acceptables, sur l'eau, sur les toits ou à l'ombre des bâtiments : {count:,}.</translation>
  </message>
  <message>
   <source>DeepNet (occupancy grids)</source>
   <translation>DeepNet (grilles d’occupation)</translation>
  </message>
  <message>
   <source>Default: derived from the point spacing.</source>
   <translation>Par défaut, d’après l’espacement des points.</translation>
  </message>
  <message>
   <source>Default: held-out squares of the input.</source>
   <translation>Par défaut : des carrés de l’entrée exclus de l’entraînement.</translation>
  </message>
  <message>
   <source>Default: that of the delivery preset, or else 1 m.</source>
   <translation>Par défaut : celle du préréglage de livraison, sinon 1 m.</translation>
  </message>
  <message>
   <source>Default: that of the input.</source>
   <translation>Par défaut : celle de l'entrée.</translation>
  </message>
  <message>
   <source>Default: that of the point cloud. Elevations must have the point cloud's vertical datum.</source>
   <translation>Par défaut : celui du nuage de points. Les altitudes doivent être dans le système altimétrique du nuage.</translation>
  </message>
  <message>
   <source>Default: the bundled airborne network. For a mobile or terrestrial scan, choose street.</source>
   <translation>Par défaut : le réseau aéroporté fourni. Pour un relevé mobile ou terrestre, choisissez street.</translation>
  </message>
  <message>
   <source>Default: the bundled airborne random forest.</source>
   <translation>À défaut, la forêt aéroportée fournie.</translation>
  </message>
  <message>
   <source>Default: your preset directory, where Classify tile finds it by name.</source>
   <translation>Par défaut : votre dossier de préréglages, où Classer une dalle le trouve par son nom.</translation>
  </message>
  <message>
   <source>Defines the class codes for unclassified, ground and noise points.</source>
   <translation>Indique quels codes signifient non classé, sol et bruit.</translation>
  </message>
  <message>
   <source>Delivered classes</source>
   <translation>Classes livrées</translation>
  </message>
  <message>
   <source>Delivery preset</source>
   <translation>Préréglage de livraison</translation>
  </message>
  <message>
   <source>Demolished</source>
   <translation>Démoli</translation>
  </message>
  <message>
   <source>Density and flight lines</source>
   <translation>Densité et lignes de vol</translation>
  </message>
  <message>
   <source>Depth below the highest</source>
   <translation>Profondeur sous le point le plus haut</translation>
  </message>
  <message>
   <source>Depth {depth}, leaves of {leaf}: mean IoU {score:.1%}.</source>
   <translation>Profondeur {depth}, feuilles de {leaf} : IoU moyenne {score:.1%}.</translation>
  </message>
  <message>
   <source>Device</source>
   <translation>Périphérique</translation>
  </message>
  <message>
   <source>Device: {device}.</source>
   <translation>Périphérique : {device}.</translation>
  </message>
  <message>
   <source>Dice</source>
   <translation>Dice</translation>
  </message>
  <message>
   <source>Dice and cross-entropy</source>
   <translation>Dice et entropie croisée</translation>
  </message>
  <message>
   <source>Digital surface model (DSM)</source>
   <translation>Modèle numérique de surface (MNS)</translation>
  </message>
  <message>
   <source>Digital terrain model (DTM)</source>
   <translation>Modèle numérique de terrain (MNT)</translation>
  </message>
  <message>
   <source>Distances are measured in {crs}.</source>
   <translation>Les distances sont mesurées en {crs}.</translation>
  </message>
  <message>
   <source>Do not flatten water</source>
   <translation>Ne pas aplanir l'eau</translation>
  </message>
  <message>
   <source>Do not install</source>
   <translation>Ne pas installer</translation>
  </message>
  <message>
   <source>Download: about {download:.1f} GB. On disk: about {disk:.1f} GB. Free: {free:.1f} GB.</source>
   <translation>Téléchargement : environ {download:.1f} Go. Sur disque : environ {disk:.1f} Go. Libre : {free:.1f} Go.</translation>
  </message>
  <message>
   <source>Drag a line on the map.</source>
   <translation>Tracez une ligne sur la carte.</translation>
  </message>
  <message>
   <source>Draw a section on the map</source>
   <translation>Tracer une coupe sur la carte</translation>
  </message>
  <message>
   <source>Each rule of `table` must have one target class, such as 3,4=5.</source>
   <translation>Chaque règle de `table` doit avoir une seule classe cible, par exemple 3,4=5.</translation>
  </message>
  <message>
   <source>Each scale must be 0, or at least 0.01 m.</source>
   <translation>Une échelle doit valoir 0, ou au moins 0,01 m.</translation>
  </message>
  <message>
   <source>Early stopping patience in epochs</source>
   <translation>Patience de l’arrêt précoce, en époques</translation>
  </message>
  <message>
   <source>Edit point cloud</source>
   <translation>Modifier le nuage de points</translation>
  </message>
  <message>
   <source>Eigenentropy</source>
   <translation>Entropie des valeurs propres</translation>
  </message>
  <message>
   <source>Encroachments</source>
   <translation>Empiètements</translation>
  </message>
  <message>
   <source>Ensemble of three</source>
   <translation>Ensemble de trois</translation>
  </message>
  <message>
   <source>Epoch</source>
   <translation>Époque</translation>
  </message>
  <message>
   <source>Epoch {epoch}: loss {loss:.4f}, mean IoU {score:.1%}.</source>
   <translation>Époque {epoch} : perte {loss:.4f}, IoU moyenne {score:.1%}.</translation>
  </message>
  <message>
   <source>Epochs</source>
   <translation>Époques</translation>
  </message>
  <message>
   <source>Error (m)</source>
   <translation>Erreur (m)</translation>
  </message>
  <message>
   <source>Evaluate</source>
   <translation>Évaluer</translation>
  </message>
  <message>
   <source>Evaluated points</source>
   <translation>Points évalués</translation>
  </message>
  <message>
   <source>Evaluation of {name}</source>
   <translation>Évaluation de {name}</translation>
  </message>
  <message>
   <source>Every copy of {path} is in use.</source>
   <translation>Toutes les copies de {path} sont utilisées.</translation>
  </message>
  <message>
   <source>Every gesture assigns {name}. A number key changes the class.</source>
   <translation>Chaque geste attribue {name}. Une touche numérique change la classe.</translation>
  </message>
  <message>
   <source>Every point cloud in the folder is processed with the input.</source>
   <translation>Chaque nuage de points du dossier est traité avec l’entrée.</translation>
  </message>
  <message>
   <source>Example</source>
   <translation>Exemple</translation>
  </message>
  <message>
   <source>Examples</source>
   <translation>Exemples</translation>
  </message>
  <message>
   <source>Examples used</source>
   <translation>Exemples utilisés</translation>
  </message>
  <message>
   <source>Examples: {examples}. Counter-examples: {counterexamples}.</source>
   <translation>Exemples : {examples}. Contre-exemples : {counterexamples}.</translation>
  </message>
  <message>
   <source>Exclude the ground under trees and roofs</source>
   <translation>Exclure le sol sous les arbres et les toits</translation>
  </message>
  <message>
   <source>Excluded: {count:,} withheld points in {name}.</source>
   <translation>Exclus : {count:,} points écartés (withheld) dans {name}.</translation>
  </message>
  <message>
   <source>Existing footprints</source>
   <translation>Emprises existantes</translation>
  </message>
  <message>
   <source>Export as PNG</source>
   <translation>Exporter en PNG</translation>
  </message>
  <message>
   <source>Export point cloud</source>
   <translation>Exporter un nuage de points</translation>
  </message>
  <message>
   <source>Exported point cloud</source>
   <translation>Nuage de points exporté</translation>
  </message>
  <message>
   <source>Exports a point cloud to CSV, XYZ, labelled PLY or Semantic3D files.</source>
   <translation>Écrit un nuage en CSV, XYZ, PLY étiqueté ou fichiers Semantic3D.</translation>
  </message>
  <message>
   <source>Extract buildings</source>
   <translation>Extraire les bâtiments</translation>
  </message>
  <message>
   <source>Extract power lines</source>
   <translation>Extraire les lignes électriques</translation>
  </message>
  <message>
   <source>Extract trees</source>
   <translation>Extraire les arbres</translation>
  </message>
  <message>
   <source>Extract water</source>
   <translation>Extraire l'eau</translation>
  </message>
  <message>
   <source>Extracts conductors, towers and encroaching vegetation from a classified cloud.</source>
   <translation>Extrait d’un nuage classé les conducteurs, les pylônes et la végétation qui empiète.</translation>
  </message>
  <message>
   <source>Extracts regularized building footprints from a classified cloud.</source>
   <translation>Extrait d’un nuage classé les emprises régularisées des bâtiments.</translation>
  </message>
  <message>
   <source>Extracts the points along a line, with their distance, elevation and class.</source>
   <translation>Liste les points le long d’une ligne, avec leur distance, leur altitude et leur classe.</translation>
  </message>
  <message>
   <source>Extracts tree tops and crowns from a classified cloud.</source>
   <translation>Extrait d’un nuage classé les cimes et les houppiers.</translation>
  </message>
  <message>
   <source>F1</source>
   <translation>F1</translation>
  </message>
  <message>
   <source>Fail</source>
   <translation>Non conforme</translation>
  </message>
  <message>
   <source>Failed checks</source>
   <translation>Contrôles non conformes</translation>
  </message>
  <message>
   <source>Failed: {label}: {value} (limit: {limit}).</source>
   <translation>Non conforme : {label} : {value} (limite : {limit}).</translation>
  </message>
  <message>
   <source>Fails {level}: {count} of {total} checks failed.</source>
   <translation>Non conforme à {level} : {count} contrôles sur {total} ont échoué.</translation>
  </message>
  <message>
   <source>Feature importance</source>
   <translation>Importance des descripteurs</translation>
  </message>
  <message>
   <source>Features</source>
   <translation>Descripteurs</translation>
  </message>
  <message>
   <source>Fence</source>
   <translation>Clôture</translation>
  </message>
  <message>
   <source>Fetching {name}</source>
   <translation>Téléchargement de {name}</translation>
  </message>
  <message>
   <source>Few points can be changed: {count:,} of {total:,} points are classified already, and existing classes and ground are kept. To reclassify everything, set 'Points to change' to 'All points' (--change all).</source>
   <translation>Peu de points sont modifiables : {count:,} points sur {total:,} sont déjà classés, et les classes et le sol existants sont conservés. Pour tout reclasser, réglez « Points à modifier » sur « Tous les points » (--change all).</translation>
  </message>
  <message>
   <source>Files that are not LAS 1.4</source>
   <translation>Fichiers qui ne sont pas en LAS 1.4</translation>
  </message>
  <message>
   <source>Files whose header bounds differ from the points</source>
   <translation>Fichiers dont l'emprise de l'en-tête diffère des points</translation>
  </message>
  <message>
   <source>Files whose header return counts differ from the points</source>
   <translation>Fichiers dont les nombres de retours de l'en-tête diffèrent des points</translation>
  </message>
  <message>
   <source>Files without a CRS in WKT</source>
   <translation>Fichiers sans SCR en WKT</translation>
  </message>
  <message>
   <source>Files without a vertical CRS</source>
   <translation>Fichiers sans SCR vertical</translation>
  </message>
  <message>
   <source>Files without adjusted GPS time</source>
   <translation>Fichiers sans temps GPS ajusté</translation>
  </message>
  <message>
   <source>Files without point format 6 to 10</source>
   <translation>Fichiers sans format de point 6 à 10</translation>
  </message>
  <message>
   <source>Files, VPCs or folders with correct classes.</source>
   <translation>Fichiers, VPC ou dossiers dont les classes sont justes.</translation>
  </message>
  <message>
   <source>Find low-confidence areas</source>
   <translation>Trouver les zones de faible confiance</translation>
  </message>
  <message>
   <source>Finding misclassified points</source>
   <translation>Recherche des points mal classés</translation>
  </message>
  <message>
   <source>Finding the terrain</source>
   <translation>Recherche du terrain</translation>
  </message>
  <message>
   <source>Findings</source>
   <translation>Anomalies</translation>
  </message>
  <message>
   <source>Findings, low-confidence areas, or lines to step along</source>
   <translation>Anomalies, zones de faible confiance, ou lignes à parcourir</translation>
  </message>
  <message>
   <source>First model</source>
   <translation>Premier modèle</translation>
  </message>
  <message>
   <source>First moment, first axis</source>
   <translation>Moment d’ordre 1, premier axe</translation>
  </message>
  <message>
   <source>First moment, second axis</source>
   <translation>Moment d’ordre 1, deuxième axe</translation>
  </message>
  <message>
   <source>First returns per m²</source>
   <translation>Premiers retours par m²</translation>
  </message>
  <message>
   <source>Fitting trees</source>
   <translation>Ajustement des arbres</translation>
  </message>
  <message>
   <source>Five-fold cross-validation; takes three times as long.</source>
   <translation>Validation croisée à cinq plis ; trois fois plus long.</translation>
  </message>
  <message>
   <source>Floating building</source>
   <translation>Bâtiment flottant</translation>
  </message>
  <message>
   <source>Focal</source>
   <translation>Focale</translation>
  </message>
  <message>
   <source>Focal and Dice</source>
   <translation>Focale et Dice</translation>
  </message>
  <message>
   <source>Folder of additional tiles</source>
   <translation>Dossier de dalles supplémentaires</translation>
  </message>
  <message>
   <source>For a classified point cloud and a model from Add class. All other points keep their class.</source>
   <translation>Pour un nuage classé et un modèle issu d'Ajouter une classe. Tous les autres points gardent leur classe.</translation>
  </message>
  <message>
   <source>For a model that must work on data from other sensors.</source>
   <translation>Pour un modèle destiné à des données d'autres capteurs.</translation>
  </message>
  <message>
   <source>For airborne data, the bundled network needs no training and no GPU. For custom classes, select a model from Train network. Multiple models are combined as an ensemble.</source>
   <translation>Pour des données aéroportées, le réseau fourni ne demande ni entraînement ni GPU. Pour des classes personnalisées, choisissez un modèle issu d’Entraîner un réseau. Plusieurs modèles sont combinés en un ensemble.</translation>
  </message>
  <message>
   <source>For example: {rules}</source>
   <translation>Par exemple : {rules}</translation>
  </message>
  <message>
   <source>For points that are not in both point clouds.</source>
   <translation>Pour les points qui ne sont pas dans les deux nuages.</translation>
  </message>
  <message>
   <source>For polygons without a class, such as 6 for building footprints.</source>
   <translation>Pour les polygones qui n’en ont pas, par exemple 6 pour des emprises de bâtiments.</translation>
  </message>
  <message>
   <source>For reproducing the ablation studies of the papers.</source>
   <translation>Pour reproduire les études d’ablation des articles.</translation>
  </message>
  <message>
   <source>For the legend, such as 64=Solar panel; 65=Fence.</source>
   <translation>Pour la légende, par exemple 64=Panneau solaire; 65=Clôture.</translation>
  </message>
  <message>
   <source>For the legend.</source>
   <translation>Pour la légende.</translation>
  </message>
  <message>
   <source>From</source>
   <translation>Source</translation>
  </message>
  <message>
   <source>From 1 to 30, on one surface.</source>
   <translation>De 1 à 30, sur une même surface.</translation>
  </message>
  <message>
   <source>From ASPRS codes to the client's, such as 3,4=5; 6=20.</source>
   <translation>Des codes ASPRS vers ceux du client, par exemple 3,4=5; 6=20.</translation>
  </message>
  <message>
   <source>Full precision</source>
   <translation>Pleine précision</translation>
  </message>
  <message>
   <source>GPU if available</source>
   <translation>GPU si disponible</translation>
  </message>
  <message>
   <source>Generates a synthetic, labelled airborne point cloud for trying the other tools.</source>
   <translation>Génère une scène aéroportée étiquetée pour essayer les autres outils.</translation>
  </message>
  <message>
   <source>Generating the scene</source>
   <translation>Génération de la scène</translation>
  </message>
  <message>
   <source>Give one weight for each of the {count} models, not all zero.</source>
   <translation>Donnez un poids à chacun des {count} modèles, non tous nuls.</translation>
  </message>
  <message>
   <source>Grid search for tree depth and leaf size</source>
   <translation>Recherche par grille de la profondeur et de la taille des feuilles</translation>
  </message>
  <message>
   <source>Ground</source>
   <translation>Sol</translation>
  </message>
  <message>
   <source>Ground FCN (ground only)</source>
   <translation>FCN de sol (sol uniquement)</translation>
  </message>
  <message>
   <source>Ground network</source>
   <translation>Réseau pour le sol</translation>
  </message>
  <message>
   <source>Ground on a roof</source>
   <translation>Sol sur un toit</translation>
  </message>
  <message>
   <source>Ground pit</source>
   <translation>Creux dans le sol</translation>
  </message>
  <message>
   <source>Ground points</source>
   <translation>Points sol</translation>
  </message>
  <message>
   <source>Ground spike</source>
   <translation>Pic dans le sol</translation>
  </message>
  <message>
   <source>Ground-aware attention</source>
   <translation>Attention guidée par le sol</translation>
  </message>
  <message>
   <source>Ground: total error</source>
   <translation>Sol : erreur totale</translation>
  </message>
  <message>
   <source>Ground: type I error</source>
   <translation>Sol : erreur de type I</translation>
  </message>
  <message>
   <source>Ground: type II error</source>
   <translation>Sol : erreur de type II</translation>
  </message>
  <message>
   <source>Grow plane</source>
   <translation>Étendre un plan</translation>
  </message>
  <message>
   <source>Hard scape</source>
   <translation>Aménagement en dur</translation>
  </message>
  <message>
   <source>Hardware</source>
   <translation>Matériel</translation>
  </message>
  <message>
   <source>Headers and CRS</source>
   <translation>En-têtes et SCR</translation>
  </message>
  <message>
   <source>Height above ground</source>
   <translation>Hauteur au-dessus du sol</translation>
  </message>
  <message>
   <source>Height above the lowest</source>
   <translation>Hauteur au-dessus du point le plus bas</translation>
  </message>
  <message>
   <source>Height difference (m)</source>
   <translation>Écart de hauteur (m)</translation>
  </message>
  <message>
   <source>Height range</source>
   <translation>Étendue des hauteurs</translation>
  </message>
  <message>
   <source>High noise</source>
   <translation>Bruit haut</translation>
  </message>
  <message>
   <source>High vegetation</source>
   <translation>Végétation haute</translation>
  </message>
  <message>
   <source>Hillshade on the map</source>
   <translation>Ombrage sur la carte</translation>
  </message>
  <message>
   <source>If empty, those of the class scheme.</source>
   <translation>Si vide, celles de la nomenclature.</translation>
  </message>
  <message>
   <source>If the file has no usable header. Such as: name y x z cover.</source>
   <translation>Si le fichier n'a pas d'en-tête exploitable. Par exemple : name y x z cover.</translation>
  </message>
  <message>
   <source>If the header is missing or unknown, such as: x y z skip class.</source>
   <translation>Si l’en-tête est absent ou inconnu, par exemple : x y z skip class.</translation>
  </message>
  <message>
   <source>Ignore classes</source>
   <translation>Ignorer les classes</translation>
  </message>
  <message>
   <source>Ignore intensity and colour</source>
   <translation>Ignorer l'intensité et la couleur</translation>
  </message>
  <message>
   <source>Ignored ground</source>
   <translation>Sol ignoré</translation>
  </message>
  <message>
   <source>Ignored: {count:,} points in classes {codes}.</source>
   <translation>Ignorés : {count:,} points des classes {codes}.</translation>
  </message>
  <message>
   <source>Image baseline (colour only)</source>
   <translation>Référence image (couleur uniquement)</translation>
  </message>
  <message>
   <source>Import point cloud</source>
   <translation>Importer un nuage de points</translation>
  </message>
  <message>
   <source>Imported point cloud</source>
   <translation>Nuage de points importé</translation>
  </message>
  <message>
   <source>In degrees.</source>
   <translation>En degrés.</translation>
  </message>
  <message>
   <source>In ignored classes</source>
   <translation>Dans les classes ignorées</translation>
  </message>
  <message>
   <source>In metres.</source>
   <translation>En mètres.</translation>
  </message>
  <message>
   <source>In the minimum scheme</source>
   <translation>Dans la nomenclature minimale</translation>
  </message>
  <message>
   <source>In the other direction: each reference point against its nearest prediction</source>
   <translation>Dans l’autre sens : chaque point de référence face à la prédiction la plus proche</translation>
  </message>
  <message>
   <source>Includes the point itself.</source>
   <translation>Le point lui-même compte.</translation>
  </message>
  <message>
   <source>Increased automatically where the point density is low.</source>
   <translation>Il s’élargit de lui-même là où les points sont rares.</translation>
  </message>
  <message>
   <source>Indexing {name}</source>
   <translation>Indexation de {name}</translation>
  </message>
  <message>
   <source>Install Dask, to distribute surveys over several machines</source>
   <translation>Ajouter Dask, pour répartir les levés sur plusieurs machines</translation>
  </message>
  <message>
   <source>Install or repair</source>
   <translation>Installer ou réparer</translation>
  </message>
  <message>
   <source>Installing packages</source>
   <translation>Installation des paquets</translation>
  </message>
  <message>
   <source>Installs the engine that the other tools need.</source>
   <translation>Installe le moteur dont les autres outils ont besoin.</translation>
  </message>
  <message>
   <source>Instead of adding an attribute.</source>
   <translation>Au lieu d’ajouter un attribut.</translation>
  </message>
  <message>
   <source>Instead of minutes. On the CPU, the same seed then gives the same model.</source>
   <translation>À la place des minutes. Sur le processeur, la même graine donne alors le même modèle.</translation>
  </message>
  <message>
   <source>Intensity</source>
   <translation>Intensité</translation>
  </message>
  <message>
   <source>Internal error in Semseg. Please report this:
{trace}</source>
   <translation>Erreur interne de Semseg. Merci de la signaler :
{trace}</translation>
  </message>
  <message>
   <source>Interpolate water like ground, without hydro-flattening.</source>
   <translation>Interpoler l'eau comme le sol, sans aplanissement hydrographique.</translation>
  </message>
  <message>
   <source>IoU</source>
   <translation>IoU</translation>
  </message>
  <message>
   <source>IoU (%)</source>
   <translation>IoU (%)</translation>
  </message>
  <message>
   <source>It did not finish within {seconds:.0f} s.</source>
   <translation>Le test ne s’est pas terminé en {seconds:.0f} s.</translation>
  </message>
  <message>
   <source>It is needed to train networks, to add a class and to use a GPU. The bundled models classify without it. Without a suitable GPU, the first option installs the CPU build. On Linux, that build needs PyTorch's own package index; where that is blocked, Set up installs the GPU build.</source>
   <translation>Il est nécessaire pour entraîner des réseaux, ajouter une classe et utiliser un GPU. Les modèles fournis classent sans lui. Sans GPU adapté, la première option installe la version CPU. Sous Linux, cette version nécessite l'index de paquets de PyTorch ; s'il est bloqué, la version GPU est installée.</translation>
  </message>
  <message>
   <source>It needs no reference. It checks density, voids, offsets between flight lines, classes, headers and CRS, and vertical accuracy if you have checkpoints. It also lists ground spikes and pits, ground on roofs, floating buildings and unflagged noise. Step through the findings, and correct them, in Edit point cloud.</source>
   <translation>Aucune référence n'est nécessaire. L'outil contrôle la densité, les lacunes, les écarts entre lignes de vol, les classes, les en-têtes et le SCR, ainsi que l'exactitude verticale si vous avez des points de contrôle. Il liste aussi les pics et les creux du sol, le sol sur les toits, les bâtiments flottants et le bruit non signalé. Parcourez les anomalies, et corrigez-les, dans l'éditeur de nuage de points.</translation>
  </message>
  <message>
   <source>Its architecture is used.</source>
   <translation>Son architecture est utilisée.</translation>
  </message>
  <message>
   <source>Its classes equal those of the CPU on only {agreement:.1%} of points.</source>
   <translation>Ses classes ne sont égales à celles du processeur que sur {agreement:.1%} des points.</translation>
  </message>
  <message>
   <source>KPConv</source>
   <translation>KPConv</translation>
  </message>
  <message>
   <source>Kappa</source>
   <translation>Kappa</translation>
  </message>
  <message>
   <source>Keep existing ground</source>
   <translation>Conserver le sol existant</translation>
  </message>
  <message>
   <source>Keep for later</source>
   <translation>Garder pour plus tard</translation>
  </message>
  <message>
   <source>Kept {count:,} ground points inside the polygons, because they lie on the surrounding terrain. To change them too, list their classes in `classes`, or turn off `spare_ground`.</source>
   <translation>{count:,} points sol à l’intérieur des polygones ont été conservés, car ils sont sur le terrain environnant. Pour les modifier aussi, listez leurs classes dans `classes`, ou désactivez `spare_ground`.</translation>
  </message>
  <message>
   <source>Key</source>
   <translation>Touche</translation>
  </message>
  <message>
   <source>LAS</source>
   <translation>LAS</translation>
  </message>
  <message>
   <source>LAS 1.2</source>
   <translation>LAS 1.2</translation>
  </message>
  <message>
   <source>LAS 1.2 cannot hold waveforms, or records over 64 KB. Use a preset with LAS 1.4.</source>
   <translation>LAS 1.2 ne peut contenir ni formes d'onde ni enregistrements de plus de 64 Ko. Utilisez un préréglage en LAS 1.4.</translation>
  </message>
  <message>
   <source>LAS 1.2 has no near infrared, scanner channel or overlap flag, and its scan angles are whole degrees.</source>
   <translation>LAS 1.2 n'a ni proche infrarouge, ni canal de scanner, ni indicateur de recouvrement, et ses angles de balayage sont en degrés entiers.</translation>
  </message>
  <message>
   <source>LAS 1.2 holds class codes up to 31, and the output has class {code}.</source>
   <translation>LAS 1.2 accepte les codes de classe jusqu'à 31, et la sortie contient la classe {code}.</translation>
  </message>
  <message>
   <source>LAS 1.2 holds up to {maximum} returns per pulse, and the point cloud has more. Use a preset with LAS 1.4.</source>
   <translation>LAS 1.2 accepte jusqu'à {maximum} retours par impulsion, et le nuage en a davantage. Utilisez un préréglage en LAS 1.4.</translation>
  </message>
  <message>
   <source>LAS 1.4</source>
   <translation>LAS 1.4</translation>
  </message>
  <message>
   <source>LAS has no negative intensities, so {shift} is added to all.</source>
   <translation>Le LAS n’a pas d’intensités négatives ; {shift} est donc ajouté à toutes.</translation>
  </message>
  <message>
   <source>LAS leaves 64 to 255 to users.</source>
   <translation>LAS laisse les codes 64 à 255 aux utilisateurs.</translation>
  </message>
  <message>
   <source>LAS supports at most 341 attributes, but the output needs {count}.</source>
   <translation>Un fichier LAS contient au plus 341 attributs, et il en faudrait ici {count}.</translation>
  </message>
  <message>
   <source>LAS version</source>
   <translation>Version LAS</translation>
  </message>
  <message>
   <source>LAZ</source>
   <translation>LAZ</translation>
  </message>
  <message>
   <source>Label</source>
   <translation>Étiqueter</translation>
  </message>
  <message>
   <source>Label from polygons</source>
   <translation>Étiqueter par polygones</translation>
  </message>
  <message>
   <source>Labelled point cloud</source>
   <translation>Nuage de points étiqueté</translation>
  </message>
  <message>
   <source>Labelled point clouds</source>
   <translation>Nuages de points étiquetés</translation>
  </message>
  <message>
   <source>Labelled points</source>
   <translation>Points étiquetés</translation>
  </message>
  <message>
   <source>Labelled test point cloud</source>
   <translation>Nuage de points de test étiqueté</translation>
  </message>
  <message>
   <source>Labelling points</source>
   <translation>Étiquetage des points</translation>
  </message>
  <message>
   <source>Labels</source>
   <translation>Étiquettes</translation>
  </message>
  <message>
   <source>Labels file</source>
   <translation>Fichier d’étiquettes</translation>
  </message>
  <message>
   <source>Land cover</source>
   <translation>Couverture du sol</translation>
  </message>
  <message>
   <source>Lasso</source>
   <translation>Lasso</translation>
  </message>
  <message>
   <source>Layer</source>
   <translation>Couche</translation>
  </message>
  <message>
   <source>Learning curves, by epoch</source>
   <translation>Courbes d’apprentissage, par époque</translation>
  </message>
  <message>
   <source>Learning rate</source>
   <translation>Taux d’apprentissage</translation>
  </message>
  <message>
   <source>Learning-rate schedule</source>
   <translation>Évolution du taux d’apprentissage</translation>
  </message>
  <message>
   <source>Lidar HD</source>
   <translation>Lidar HD</translation>
  </message>
  <message>
   <source>Light: for the same survey</source>
   <translation>Légère : pour le même levé</translation>
  </message>
  <message>
   <source>Likely misclassification is listed for review, and does not affect the result.</source>
   <translation>Les erreurs de classification probables sont listées pour examen, sans effet sur le résultat.</translation>
  </message>
  <message>
   <source>Likely misclassifications</source>
   <translation>Erreurs de classification probables</translation>
  </message>
  <message>
   <source>Limit for {level}</source>
   <translation>Limite pour {level}</translation>
  </message>
  <message>
   <source>Line</source>
   <translation>Ligne</translation>
  </message>
  <message>
   <source>Line {number:,} of {path} has '{value}' in the column {name}, which is not a number.</source>
   <translation>La ligne {number:,} de {path} contient « {value} » dans la colonne {name}, ce qui n'est pas un nombre.</translation>
  </message>
  <message>
   <source>Linearity</source>
   <translation>Linéarité</translation>
  </message>
  <message>
   <source>Lines or polygons with Z, in the cloud's vertical unit. The DTM passes through them, and spans each polygon from its outline.</source>
   <translation>Lignes ou polygones avec Z, dans l'unité verticale du nuage. Le MNT passe par ces lignes et couvre chaque polygone à partir de son contour.</translation>
  </message>
  <message>
   <source>Linux</source>
   <translation>Linux</translation>
  </message>
  <message>
   <source>Linux on ARM64</source>
   <translation>Linux sur ARM64</translation>
  </message>
  <message>
   <source>Listed classes</source>
   <translation>Classes listées</translation>
  </message>
  <message>
   <source>Loss</source>
   <translation>Fonction de perte</translation>
  </message>
  <message>
   <source>Loss and mean IoU appear here while a network trains.</source>
   <translation>La perte et l’IoU moyenne s’affichent ici pendant l’entraînement d’un réseau.</translation>
  </message>
  <message>
   <source>Lost every Dask worker, and none connected within {timeout:g} s. Start the workers and run the job again.</source>
   <translation>Tous les workers Dask ont été perdus, et aucun ne s’est connecté en {timeout:g} s. Démarrez les workers et relancez le traitement.</translation>
  </message>
  <message>
   <source>Lost the Dask scheduler {address}. Run the job again.</source>
   <translation>La connexion à l’ordonnanceur Dask {address} est perdue. Relancez le traitement.</translation>
  </message>
  <message>
   <source>Low noise</source>
   <translation>Bruit bas</translation>
  </message>
  <message>
   <source>Low vegetation</source>
   <translation>Végétation basse</translation>
  </message>
  <message>
   <source>Low-confidence areas</source>
   <translation>Zones de faible confiance</translation>
  </message>
  <message>
   <source>Makes one polygon for each water body of a classified cloud. It includes the areas where the water returned no points, and continues under trees and bridges. The cloud needs ground and water points, which Classify tile assigns.</source>
   <translation>Crée un polygone par surface en eau d'un nuage classé. Il inclut les zones où l'eau n'a renvoyé aucun point et se poursuit sous les arbres et les ponts. Le nuage doit contenir des points de sol et d'eau, que Classer une dalle attribue.</translation>
  </message>
  <message>
   <source>Makes terrain, surface, canopy height and density rasters from a classified cloud.</source>
   <translation>Crée des rasters de terrain, de surface, de hauteur de canopée et de densité à partir d'un nuage classé.</translation>
  </message>
  <message>
   <source>Man-made terrain</source>
   <translation>Terrain artificiel</translation>
  </message>
  <message>
   <source>Mark about five examples of the class, such as vehicles or solar panels. No other class needs labels, and all other points keep the base model's class. Use the model in Classify tile or Classify with network. The Add class page of the Semseg panel does the same with a preview.</source>
   <translation>Marquez environ cinq exemples de la classe, par exemple des véhicules ou des panneaux solaires. Aucune autre classe n'est à étiqueter, et tous les autres points gardent la classe du modèle de base. Utilisez le modèle dans Classer une dalle ou Classer avec un réseau. La page Ajouter une classe du panneau Semseg fait de même avec un aperçu.</translation>
  </message>
  <message>
   <source>Mark about five examples that differ from each other.</source>
   <translation>Marquez environ cinq exemples différents les uns des autres.</translation>
  </message>
  <message>
   <source>Mark as done, and go to the next</source>
   <translation>Marquer comme terminé et passer au suivant</translation>
  </message>
  <message>
   <source>Matching distance</source>
   <translation>Distance d’appariement</translation>
  </message>
  <message>
   <source>Matching points</source>
   <translation>Appariement des points</translation>
  </message>
  <message>
   <source>Maximum distance from the plane</source>
   <translation>Distance maximale au plan</translation>
  </message>
  <message>
   <source>Maximum distance from the seed points</source>
   <translation>Distance maximale aux points germes</translation>
  </message>
  <message>
   <source>Maximum distance of a ground point from flat terrain. Default: 0.5 m for SMRF and CSF, 0.3 m for PTD.</source>
   <translation>Distance maximale d’un point sol à un terrain plat. Par défaut : 0,5 m pour SMRF et CSF, 0,3 m pour PTD.</translation>
  </message>
  <message>
   <source>Maximum height above ground</source>
   <translation>Hauteur maximale au-dessus du sol</translation>
  </message>
  <message>
   <source>Maximum height field</source>
   <translation>Champ de la hauteur maximale</translation>
  </message>
  <message>
   <source>Maximum number of points in a high noise cluster</source>
   <translation>Nombre maximal de points d’un amas de bruit haut</translation>
  </message>
  <message>
   <source>Maximum tree depth</source>
   <translation>Profondeur maximale d’un arbre</translation>
  </message>
  <message>
   <source>Mean</source>
   <translation>Moyenne</translation>
  </message>
  <message>
   <source>Mean F1</source>
   <translation>F1 moyen</translation>
  </message>
  <message>
   <source>Mean IoU</source>
   <translation>IoU moyenne</translation>
  </message>
  <message>
   <source>Mean IoU {iou:.1%}, accuracy {accuracy:.1%}, kappa {kappa:.3f}</source>
   <translation>IoU moyenne {iou:.1%}, exactitude {accuracy:.1%}, kappa {kappa:.3f}</translation>
  </message>
  <message>
   <source>Mean error (m)</source>
   <translation>Erreur moyenne (m)</translation>
  </message>
  <message>
   <source>Mean offset (m)</source>
   <translation>Écart moyen (m)</translation>
  </message>
  <message>
   <source>Measure</source>
   <translation>Mesurer</translation>
  </message>
  <message>
   <source>Measured</source>
   <translation>Mesure</translation>
  </message>
  <message>
   <source>Medium vegetation</source>
   <translation>Végétation moyenne</translation>
  </message>
  <message>
   <source>Merge classes</source>
   <translation>Fusionner les classes</translation>
  </message>
  <message>
   <source>Method</source>
   <translation>Méthode</translation>
  </message>
  <message>
   <source>Metrics as JSON</source>
   <translation>Mesures en JSON</translation>
  </message>
  <message>
   <source>Metrics by class</source>
   <translation>Mesures par classe</translation>
  </message>
  <message>
   <source>Minimum depth of low noise</source>
   <translation>Profondeur minimale du bruit bas</translation>
  </message>
  <message>
   <source>Minimum height above ground</source>
   <translation>Hauteur minimale au-dessus du sol</translation>
  </message>
  <message>
   <source>Minimum height field</source>
   <translation>Champ de la hauteur minimale</translation>
  </message>
  <message>
   <source>Minimum height of high vegetation</source>
   <translation>Hauteur minimale de la végétation haute</translation>
  </message>
  <message>
   <source>Minimum height of medium vegetation</source>
   <translation>Hauteur minimale de la végétation moyenne</translation>
  </message>
  <message>
   <source>Minimum isolation distance of high noise</source>
   <translation>Distance d’isolement minimale du bruit haut</translation>
  </message>
  <message>
   <source>Minimum voxel size</source>
   <translation>Taille minimale des voxels</translation>
  </message>
  <message>
   <source>Misclassified points</source>
   <translation>Points mal classés</translation>
  </message>
  <message>
   <source>Mobile or terrestrial scan</source>
   <translation>Relevé mobile ou terrestre</translation>
  </message>
  <message>
   <source>Model</source>
   <translation>Modèle</translation>
  </message>
  <message>
   <source>Model key point</source>
   <translation>Point clé du modèle</translation>
  </message>
  <message>
   <source>Model weights</source>
   <translation>Poids des modèles</translation>
  </message>
  <message>
   <source>Model: airborne. For a mobile or terrestrial scan, set `model` to street.</source>
   <translation>Modèle : airborne. Pour un relevé mobile ou terrestre, réglez `model` sur street.</translation>
  </message>
  <message>
   <source>Model: street, because the points were scanned from the ground. To override it, set `model` to airborne.</source>
   <translation>Modèle : street, car les points ont été acquis depuis le sol. Pour le remplacer, réglez `model` sur airborne.</translation>
  </message>
  <message>
   <source>NVIDIA GPU (CUDA)</source>
   <translation>GPU NVIDIA (CUDA)</translation>
  </message>
  <message>
   <source>Name and code</source>
   <translation>Nom et code</translation>
  </message>
  <message>
   <source>Name at least one output: DTM, DSM, CHM or density.</source>
   <translation>Indiquez au moins une sortie : MNT, MNS, MHC ou densité.</translation>
  </message>
  <message>
   <source>Natural terrain</source>
   <translation>Terrain naturel</translation>
  </message>
  <message>
   <source>Needs the ground and building classes. Each footprint has its courtyards, area, ground elevation, eave and ridge height, roof type and a confidence. Attached buildings form one footprint.</source>
   <translation>Nécessite les classes sol et bâtiment. Chaque emprise a ses cours, sa surface, l’altitude du sol, les hauteurs à l’égout et au faîtage, le type de toit et une confiance. Des bâtiments mitoyens forment une seule emprise.</translation>
  </message>
  <message>
   <source>Needs the ground and vegetation classes. Each tree of 2 m or more gets a point at its top and a crown polygon, with its height and crown diameter. Trees under the crown of another are not found.</source>
   <translation>Nécessite les classes sol et végétation. Chaque arbre d’au moins 2 m reçoit un point à sa cime et un polygone de houppier, avec sa hauteur et le diamètre du houppier. Les arbres situés sous un autre houppier ne sont pas détectés.</translation>
  </message>
  <message>
   <source>Needs the ground and wire classes. Each conductor is a 3D catenary per span, with its sag and minimum ground clearance. Towers come from their class, or else from where spans meet.</source>
   <translation>Nécessite les classes sol et câble. Chaque conducteur est une chaînette 3D par portée, avec sa flèche et sa distance minimale au sol. Les pylônes proviennent de leur classe, ou à défaut de la jonction des portées.</translation>
  </message>
  <message>
   <source>Networks run on the CPU. {reason} Run Set up to test the GPU again.</source>
   <translation>Les réseaux s’exécutent sur le processeur. {reason} Lancez Installer pour tester à nouveau le GPU.</translation>
  </message>
  <message>
   <source>Networks will run on the CPU. {reason}</source>
   <translation>Les réseaux s’exécuteront sur le processeur. {reason}</translation>
  </message>
  <message>
   <source>Neural network</source>
   <translation>Réseau de neurones</translation>
  </message>
  <message>
   <source>Never classified</source>
   <translation>Jamais classé</translation>
  </message>
  <message>
   <source>Never use the automatic ground filter.</source>
   <translation>Ne jamais utiliser le filtre de sol automatique.</translation>
  </message>
  <message>
   <source>New</source>
   <translation>Nouveau</translation>
  </message>
  <message>
   <source>New class</source>
   <translation>Nouvelle classe</translation>
  </message>
  <message>
   <source>New label layer</source>
   <translation>Nouvelle couche d’étiquettes</translation>
  </message>
  <message>
   <source>Next feature that is not done</source>
   <translation>Entité suivante non terminée</translation>
  </message>
  <message>
   <source>No</source>
   <translation>Non</translation>
  </message>
  <message>
   <source>No NVIDIA or Apple GPU was found, so networks will run on the CPU.</source>
   <translation>Aucun GPU NVIDIA ou Apple n’a été trouvé : les réseaux s’exécuteront sur le processeur.</translation>
  </message>
  <message>
   <source>No checkpoint of {path} lies within the point cloud. If they are in another CRS, set `checkpoint_crs`. If the northing comes before the easting, name the columns with `columns`.</source>
   <translation>Aucun point de contrôle de {path} ne se trouve dans le nuage de points. S'ils sont dans un autre SCR, indiquez `checkpoint_crs`. Si la coordonnée nord précède la coordonnée est, nommez les colonnes avec `columns`.</translation>
  </message>
  <message>
   <source>No example lies on points of the point cloud. Check their position and CRS.</source>
   <translation>Aucun exemple ne se trouve sur des points du nuage. Vérifiez leur position et leur SCR.</translation>
  </message>
  <message>
   <source>No point can be changed. Check `change`, `classes` and `area`.</source>
   <translation>Aucun point n’est modifiable. Vérifiez `change`, `classes` et `area`.</translation>
  </message>
  <message>
   <source>No point changed. Check that the seed points lie on one planar surface.</source>
   <translation>Aucun point n’a changé. Vérifiez que les points germes sont sur une même surface plane.</translation>
  </message>
  <message>
   <source>No point changed. Check the position, classes and height limits of the polygons.</source>
   <translation>Aucun point n’a changé. Vérifiez la position, les classes et les limites de hauteur des polygones.</translation>
  </message>
  <message>
   <source>No point is classified as {name} ({codes}), so that layer is empty.</source>
   <translation>Aucun point n’est classé {name} ({codes}) : cette couche est donc vide.</translation>
  </message>
  <message>
   <source>No point of the cloud has a confidence.</source>
   <translation>Aucun point du nuage n’a de confiance.</translation>
  </message>
  <message>
   <source>No point of the cloud lies in the extent.</source>
   <translation>Aucun point du nuage ne se trouve dans l’emprise.</translation>
  </message>
  <message>
   <source>No point of {predicted} lies within {distance:g} m of a point of {reference}.</source>
   <translation>Aucun point de {predicted} n’est à moins de {distance:g} m d’un point de {reference}.</translation>
  </message>
  <message>
   <source>No point was assigned class {code}. Check the position and height limits of its polygons.</source>
   <translation>Les polygones de la classe {code} n’ont donné cette classe à aucun point. Vérifiez leur position et leurs hauteurs.</translation>
  </message>
  <message>
   <source>No points here.</source>
   <translation>Aucun point ici.</translation>
  </message>
  <message>
   <source>No runs yet</source>
   <translation>Aucune exécution</translation>
  </message>
  <message>
   <source>Noise</source>
   <translation>Bruit</translation>
  </message>
  <message>
   <source>Non-vegetated (NVA)</source>
   <translation>Sans végétation (NVA)</translation>
  </message>
  <message>
   <source>Non-vegetated checkpoints: {count}. A formal accuracy statement needs at least {minimum}.</source>
   <translation>Points de contrôle sans végétation : {count}. Une déclaration formelle d'exactitude en exige au moins {minimum}.</translation>
  </message>
  <message>
   <source>Non-vegetated vertical RMSE in metres</source>
   <translation>RMSE verticale sans végétation, en mètres</translation>
  </message>
  <message>
   <source>Non-vegetated vertical accuracy (RMSEv)</source>
   <translation>Exactitude verticale sans végétation (RMSEv)</translation>
  </message>
  <message>
   <source>None</source>
   <translation>Aucun</translation>
  </message>
  <message>
   <source>Not assessed</source>
   <translation>Non évalué</translation>
  </message>
  <message>
   <source>Nothing can be scored: every class of the prediction was carried through from its input.</source>
   <translation>Rien ne peut être évalué : toutes les classes de la prédiction ont été reprises de son entrée.</translation>
  </message>
  <message>
   <source>Number of areas</source>
   <translation>Nombre de zones</translation>
  </message>
  <message>
   <source>Number of buildings</source>
   <translation>Nombre de bâtiments</translation>
  </message>
  <message>
   <source>Number of conductors</source>
   <translation>Nombre de conducteurs</translation>
  </message>
  <message>
   <source>Number of encroachments</source>
   <translation>Nombre d’empiètements</translation>
  </message>
  <message>
   <source>Number of neighbours</source>
   <translation>Nombre de voisins</translation>
  </message>
  <message>
   <source>Number of rotated and mirrored views to average. Run time is proportional to it.</source>
   <translation>Vues tournées et retournées à moyenner. Chacune prend autant de temps que la première.</translation>
  </message>
  <message>
   <source>Number of towers</source>
   <translation>Nombre de pylônes</translation>
  </message>
  <message>
   <source>Number of training points</source>
   <translation>Nombre de points d’entraînement</translation>
  </message>
  <message>
   <source>Number of trees</source>
   <translation>Nombre d’arbres</translation>
  </message>
  <message>
   <source>Number of water bodies</source>
   <translation>Nombre de surfaces en eau</translation>
  </message>
  <message>
   <source>Of the USGS Lidar Base Specification. It sets the limits of the quality report.</source>
   <translation>Selon la Lidar Base Specification de l'USGS. Il fixe les limites du rapport de qualité.</translation>
  </message>
  <message>
   <source>Offline bundle</source>
   <translation>Paquet hors ligne</translation>
  </message>
  <message>
   <source>Offset between flight lines (RMSDz of the worst pair)</source>
   <translation>Écart entre lignes de vol (RMSDz de la pire paire)</translation>
  </message>
  <message>
   <source>Offset between flight lines (m)</source>
   <translation>Écart entre lignes de vol (m)</translation>
  </message>
  <message>
   <source>Offset between flight lines in metres</source>
   <translation>Écart entre lignes de vol, en mètres</translation>
  </message>
  <message>
   <source>Offsets between flight lines are not assessed: no two point source IDs overlap on smooth, level surfaces.</source>
   <translation>Les écarts entre lignes de vol ne sont pas évalués : aucune paire d'identifiants de source ne se recouvre sur des surfaces lisses et horizontales.</translation>
  </message>
  <message>
   <source>Omnivariance</source>
   <translation>Omnivariance</translation>
  </message>
  <message>
   <source>One class code per line. Default: the .labels file with the same name.</source>
   <translation>Une classe par ligne. Par défaut, un fichier .labels du même nom.</translation>
  </message>
  <message>
   <source>One file, or a .vpc for one file per tile.</source>
   <translation>Un seul fichier, ou un .vpc pour un fichier par dalle.</translation>
  </message>
  <message>
   <source>One file; or a .vpc or a directory, for one file per tile.</source>
   <translation>Un fichier ; ou un .vpc ou un dossier, pour un fichier par dalle.</translation>
  </message>
  <message>
   <source>One per model, such as 0.4 0.35 0.25.</source>
   <translation>Un par modèle, par exemple 0.4 0.35 0.25.</translation>
  </message>
  <message>
   <source>One point for each location to inspect.</source>
   <translation>Un point par emplacement à examiner.</translation>
  </message>
  <message>
   <source>One unit is {horizontal:.4g} m horizontally and {vertical:.4g} m vertically.</source>
   <translation>Une unité vaut {horizontal:.4g} m à l’horizontale et {vertical:.4g} m à la verticale.</translation>
  </message>
  <message>
   <source>Only change these classes</source>
   <translation>Ne modifier que ces classes</translation>
  </message>
  <message>
   <source>Only msg-transformer has gate weights to add, and only ground-fcn a certainty.</source>
   <translation>Seul msg-transformer a des poids de portes à ajouter, et seul ground-fcn une certitude.</translation>
  </message>
  <message>
   <source>Only networks form an ensemble. Give one random forest, or only networks.</source>
   <translation>Seuls des réseaux forment un ensemble. Indiquez une seule forêt aléatoire, ou uniquement des réseaux.</translation>
  </message>
  <message>
   <source>Only points of the ticked classes are selected. Right-click for more.</source>
   <translation>Seuls les points des classes cochées sont sélectionnés. Clic droit pour plus d'options.</translation>
  </message>
  <message>
   <source>Only run the self-test</source>
   <translation>Lancer seulement l’autotest</translation>
  </message>
  <message>
   <source>Only the centre of the map is previewed.</source>
   <translation>L'aperçu ne couvre que le centre de la carte.</translation>
  </message>
  <message>
   <source>Only the first feature is used.</source>
   <translation>Seule la première entité est utilisée.</translation>
  </message>
  <message>
   <source>Only the listed classes</source>
   <translation>Uniquement les classes listées</translation>
  </message>
  <message>
   <source>Only unclassified points</source>
   <translation>Uniquement les points non classés</translation>
  </message>
  <message>
   <source>Open a model, or the JSON file of Evaluate</source>
   <translation>Ouvrir un modèle, ou le fichier JSON d’Évaluer</translation>
  </message>
  <message>
   <source>Open in the model designer</source>
   <translation>Ouvrir dans le modeleur</translation>
  </message>
  <message>
   <source>Out of memory: continuing with smaller blocks.</source>
   <translation>Mémoire insuffisante : poursuite avec des blocs plus petits.</translation>
  </message>
  <message>
   <source>Outlines lakes and rivers, with their levels.</source>
   <translation>Délimite les lacs et les cours d'eau, avec leur niveau.</translation>
  </message>
  <message>
   <source>Overall accuracy</source>
   <translation>Exactitude globale</translation>
  </message>
  <message>
   <source>Overhead structure</source>
   <translation>Structure aérienne</translation>
  </message>
  <message>
   <source>Overlap</source>
   <translation>Recouvrement</translation>
  </message>
  <message>
   <source>PTD: maximum building size</source>
   <translation>PTD : taille maximale des bâtiments</translation>
  </message>
  <message>
   <source>PTD: maximum iteration angle</source>
   <translation>PTD : angle d’itération maximal</translation>
  </message>
  <message>
   <source>PTD: maximum iteration distance</source>
   <translation>PTD : distance d’itération maximale</translation>
  </message>
  <message>
   <source>Pass</source>
   <translation>Conforme</translation>
  </message>
  <message>
   <source>Passes {level}, with {count} of {total} checks not assessed.</source>
   <translation>Conforme à {level}, avec {count} contrôles sur {total} non évalués.</translation>
  </message>
  <message>
   <source>Passes {level}: all {total} checks passed.</source>
   <translation>Conforme à {level} : les {total} contrôles ont réussi.</translation>
  </message>
  <message>
   <source>Permanent structure</source>
   <translation>Sursol pérenne</translation>
  </message>
  <message>
   <source>Pick at most {limit} points for one plane.</source>
   <translation>Choisissez au plus {limit} points pour un plan.</translation>
  </message>
  <message>
   <source>Planarity</source>
   <translation>Planéité</translation>
  </message>
  <message>
   <source>Platform of a new offline bundle</source>
   <translation>Plateforme d’un nouveau paquet hors ligne</translation>
  </message>
  <message>
   <source>Plots</source>
   <translation>Graphiques</translation>
  </message>
  <message>
   <source>Plots from {tool} are available.</source>
   <translation>Les graphiques de {tool} sont disponibles.</translation>
  </message>
  <message>
   <source>Point Transformer</source>
   <translation>Point Transformer</translation>
  </message>
  <message>
   <source>Point cloud</source>
   <translation>Nuage de points</translation>
  </message>
  <message>
   <source>Point cloud to classify</source>
   <translation>Nuage de points à classer</translation>
  </message>
  <message>
   <source>Point cloud with features</source>
   <translation>Nuage de points avec descripteurs</translation>
  </message>
  <message>
   <source>Point cloud with heights</source>
   <translation>Nuage de points avec hauteurs</translation>
  </message>
  <message>
   <source>Point density</source>
   <translation>Densité de points</translation>
  </message>
  <message>
   <source>Point source IDs</source>
   <translation>Identifiants de source</translation>
  </message>
  <message>
   <source>Point {number:,} of {path} has '{value}' in the column {name}, which is not a number.</source>
   <translation>Le point {number:,} de {path} contient « {value} » dans la colonne {name}, ce qui n’est pas un nombre.</translation>
  </message>
  <message>
   <source>Point {number:,} of {path} lacks a value in the column {name}.</source>
   <translation>Il manque une valeur dans la colonne {name} pour le point {number:,} de {path}.</translation>
  </message>
  <message>
   <source>PointNet</source>
   <translation>PointNet</translation>
  </message>
  <message>
   <source>PointNet++ MSG</source>
   <translation>PointNet++ MSG</translation>
  </message>
  <message>
   <source>PointNet++ MSG with transformer fusion</source>
   <translation>PointNet++ MSG avec fusion par transformeur</translation>
  </message>
  <message>
   <source>Points</source>
   <translation>Points</translation>
  </message>
  <message>
   <source>Points below the terrain are classified as low noise (7). Isolated points, small clusters, solar noise and returns from clouds or fog are classified as high noise (18), except for wires and sparse canopy. Other points are not changed. The tool estimates the terrain itself, so it can be the first step.</source>
   <translation>Les points sous le terrain sont classés en bruit bas (7). Les points isolés, les petits amas, le bruit solaire et les retours de nuages ou de brouillard sont classés en bruit haut (18), sauf les câbles et la canopée clairsemée. Les autres points ne changent pas. L'outil estime lui-même le terrain et peut donc servir de première étape.</translation>
  </message>
  <message>
   <source>Points in class 0 that are not withheld</source>
   <translation>Points de classe 0 non marqués comme écartés</translation>
  </message>
  <message>
   <source>Points in other classes are not changed. Choose all points to reclassify a classified point cloud.</source>
   <translation>Les points des autres classes ne changent pas. Choisissez tous les points pour reclasser un nuage de points déjà classé.</translation>
  </message>
  <message>
   <source>Points in the overlap class 12</source>
   <translation>Points de la classe de recouvrement 12</translation>
  </message>
  <message>
   <source>Points or polygons on similar objects that are not in the class.</source>
   <translation>Des points ou des polygones sur des objets semblables qui n'appartiennent pas à la classe.</translation>
  </message>
  <message>
   <source>Points outside these polygons are not changed.</source>
   <translation>Les points à l’extérieur conservent leur classe.</translation>
  </message>
  <message>
   <source>Points that are not scored</source>
   <translation>Points non évalués</translation>
  </message>
  <message>
   <source>Points to change</source>
   <translation>Points à modifier</translation>
  </message>
  <message>
   <source>Pole</source>
   <translation>Poteau</translation>
  </message>
  <message>
   <source>Polygon {number} has no class. Give a class field, or one class for all.</source>
   <translation>Le polygone {number} n’a pas de classe. Indiquez un champ de classe, ou une classe pour tous.</translation>
  </message>
  <message>
   <source>Polygon {number} has the class '{value}', which is neither a code from 0 to 255 nor a class name.</source>
   <translation>Le polygone {number} a la classe « {value} », qui n’est ni un code de 0 à 255 ni un nom de classe.</translation>
  </message>
  <message>
   <source>Polygons</source>
   <translation>Polygones</translation>
  </message>
  <message>
   <source>Power lines</source>
   <translation>Lignes électriques</translation>
  </message>
  <message>
   <source>Precision</source>
   <translation>Précision</translation>
  </message>
  <message>
   <source>Predicted class</source>
   <translation>Classe prédite</translation>
  </message>
  <message>
   <source>Predicted points</source>
   <translation>Points prédits</translation>
  </message>
  <message>
   <source>Preparing the installer</source>
   <translation>Préparation de l’installateur</translation>
  </message>
  <message>
   <source>Preparing {name} for editing</source>
   <translation>Préparation de {name} pour l’édition</translation>
  </message>
  <message>
   <source>Preset file</source>
   <translation>Fichier de préréglage</translation>
  </message>
  <message>
   <source>Preset name</source>
   <translation>Nom du préréglage</translation>
  </message>
  <message>
   <source>Pretrained model</source>
   <translation>Modèle pré-entraîné</translation>
  </message>
  <message>
   <source>Previous feature</source>
   <translation>Entité précédente</translation>
  </message>
  <message>
   <source>Probable building</source>
   <translation>Bâtiment probable</translation>
  </message>
  <message>
   <source>Processed with the input as one survey.</source>
   <translation>Traitées avec l’entrée comme un seul levé.</translation>
  </message>
  <message>
   <source>Processed, but unclassified</source>
   <translation>Traité, mais non classé</translation>
  </message>
  <message>
   <source>Processing boundary</source>
   <translation>Limite de traitement</translation>
  </message>
  <message>
   <source>Processing history</source>
   <translation>Historique des traitements</translation>
  </message>
  <message>
   <source>Products</source>
   <translation>Produits</translation>
  </message>
  <message>
   <source>Profile width</source>
   <translation>Largeur du profil</translation>
  </message>
  <message>
   <source>Progressive TIN densification (PTD)</source>
   <translation>Densification progressive de TIN (PTD)</translation>
  </message>
  <message>
   <source>Pulses per square metre</source>
   <translation>Impulsions par mètre carré</translation>
  </message>
  <message>
   <source>Purpose</source>
   <translation>Objectif</translation>
  </message>
  <message>
   <source>PyTorch</source>
   <translation>PyTorch</translation>
  </message>
  <message>
   <source>Python interpreter for the engine (leave empty to use the one from Set up)</source>
   <translation>Python qui exécute le moteur (laisser vide pour utiliser celui d’Installer)</translation>
  </message>
  <message>
   <source>QGIS cannot display {path} directly, so the copy {view} is loaded.</source>
   <translation>QGIS ne peut pas afficher {path} lui-même ; il reçoit donc la copie {view}.</translation>
  </message>
  <message>
   <source>QL0: 8 pulses/m², 5 cm</source>
   <translation>QL0 : 8 impulsions/m², 5 cm</translation>
  </message>
  <message>
   <source>QL1: 8 pulses/m², 10 cm</source>
   <translation>QL1 : 8 impulsions/m², 10 cm</translation>
  </message>
  <message>
   <source>QL2: 2 pulses/m², 10 cm</source>
   <translation>QL2 : 2 impulsions/m², 10 cm</translation>
  </message>
  <message>
   <source>QL3: 0.5 pulses/m², 20 cm</source>
   <translation>QL3 : 0,5 impulsion/m², 20 cm</translation>
  </message>
  <message>
   <source>Quality level</source>
   <translation>Niveau de qualité</translation>
  </message>
  <message>
   <source>Quality report</source>
   <translation>Rapport de qualité</translation>
  </message>
  <message>
   <source>Quality report of {name}</source>
   <translation>Rapport de qualité de {name}</translation>
  </message>
  <message>
   <source>Rail</source>
   <translation>Voie ferrée</translation>
  </message>
  <message>
   <source>RandLA-Net</source>
   <translation>RandLA-Net</translation>
  </message>
  <message>
   <source>Random forest</source>
   <translation>Forêt aléatoire</translation>
  </message>
  <message>
   <source>Random seed</source>
   <translation>Graine aléatoire</translation>
  </message>
  <message>
   <source>Ranking of the predictions</source>
   <translation>Classement des prédictions</translation>
  </message>
  <message>
   <source>Ranks areas by classification confidence, lowest first.</source>
   <translation>Ordonne les zones par confiance de classification, de la plus faible à la plus forte.</translation>
  </message>
  <message>
   <source>Raster cell size</source>
   <translation>Taille de cellule des rasters</translation>
  </message>
  <message>
   <source>Reading classes from {name}.</source>
   <translation>Les classes proviennent de {name}.</translation>
  </message>
  <message>
   <source>Reading points</source>
   <translation>Lecture des points</translation>
  </message>
  <message>
   <source>Reading {name}</source>
   <translation>Lecture de {name}</translation>
  </message>
  <message>
   <source>Ready models</source>
   <translation>Modèles prêts à l’emploi</translation>
  </message>
  <message>
   <source>Reassigns class codes, by custom rules or from one class scheme to another.</source>
   <translation>Change les codes de classe, selon vos règles ou d’une nomenclature de producteur à une autre.</translation>
  </message>
  <message>
   <source>Recall</source>
   <translation>Rappel</translation>
  </message>
  <message>
   <source>Recall on the examples</source>
   <translation>Rappel sur les exemples</translation>
  </message>
  <message>
   <source>Reclassified points</source>
   <translation>Points reclassés</translation>
  </message>
  <message>
   <source>Recover</source>
   <translation>Récupérer</translation>
  </message>
  <message>
   <source>Redo</source>
   <translation>Rétablir</translation>
  </message>
  <message>
   <source>Reference</source>
   <translation>Référence</translation>
  </message>
  <message>
   <source>Reference class</source>
   <translation>Classe de référence</translation>
  </message>
  <message>
   <source>Reference point cloud</source>
   <translation>Nuage de points de référence</translation>
  </message>
  <message>
   <source>Reference points</source>
   <translation>Points de référence</translation>
  </message>
  <message>
   <source>Refitting the last layer</source>
   <translation>Réajustement de la dernière couche</translation>
  </message>
  <message>
   <source>Relative importance (%)</source>
   <translation>Importance relative (%)</translation>
  </message>
  <message>
   <source>Remap classes</source>
   <translation>Recoder les classes</translation>
  </message>
  <message>
   <source>Remapped point cloud</source>
   <translation>Nuage de points recodé</translation>
  </message>
  <message>
   <source>Remove</source>
   <translation>Supprimer</translation>
  </message>
  <message>
   <source>Remove all marks</source>
   <translation>Supprimer toutes les marques</translation>
  </message>
  <message>
   <source>Remove from the list</source>
   <translation>Retirer de la liste</translation>
  </message>
  <message>
   <source>Remove the last mark</source>
   <translation>Supprimer la dernière marque</translation>
  </message>
  <message>
   <source>Removed {folder}.</source>
   <translation>{folder} a été supprimé.</translation>
  </message>
  <message>
   <source>Removes isolated misclassified points and preserves edges.</source>
   <translation>Supprime les points isolés mal classés et préserve les bords.</translation>
  </message>
  <message>
   <source>Replace Z values with height above ground</source>
   <translation>Remplacer les valeurs Z par la hauteur au-dessus du sol</translation>
  </message>
  <message>
   <source>Report</source>
   <translation>Rapport</translation>
  </message>
  <message>
   <source>Required attributes</source>
   <translation>Attributs requis</translation>
  </message>
  <message>
   <source>Required products</source>
   <translation>Produits exigés</translation>
  </message>
  <message>
   <source>Requirement</source>
   <translation>Exigence</translation>
  </message>
  <message>
   <source>Results as JSON</source>
   <translation>Résultats en JSON</translation>
  </message>
  <message>
   <source>Resuming after epoch {epoch}.</source>
   <translation>Reprise après l’époque {epoch}.</translation>
  </message>
  <message>
   <source>Review</source>
   <translation>Revue</translation>
  </message>
  <message>
   <source>Rise over run. Higher values preserve steeper terrain.</source>
   <translation>Dénivelé sur distance. Une valeur plus forte conserve des reliefs plus marqués.</translation>
  </message>
  <message>
   <source>Road surface</source>
   <translation>Chaussée</translation>
  </message>
  <message>
   <source>Rows are the reference and columns the prediction. Percentages are of the row total.</source>
   <translation>Les lignes sont la référence et les colonnes la prédiction. Les parts sont relatives à la ligne.</translation>
  </message>
  <message>
   <source>Rules</source>
   <translation>Règles</translation>
  </message>
  <message>
   <source>Run it once; it takes a few minutes. It downloads the engine's packages into a folder of your QGIS profile, and ends with a self-test. It does not change QGIS or any other Python.

Run it again to repair the engine, or after a change of graphics card. The earlier engine stays in use until the new one has passed its test.

Without a network, build an offline bundle on a connected computer, copy its folder, and install from it.</source>
   <translation>Lancez-le une fois ; cela prend quelques minutes. Il télécharge les paquets du moteur dans un dossier de votre profil QGIS et se termine par un autotest. Il ne modifie ni QGIS ni aucun autre Python.

Relancez-le pour réparer le moteur ou après un changement de carte graphique. L’ancien moteur reste utilisé jusqu’à ce que le nouveau ait réussi son test.

Sans réseau, créez un paquet hors ligne sur un ordinateur connecté, copiez son dossier et installez à partir de celui-ci.</translation>
  </message>
  <message>
   <source>Running on {count} Dask workers.</source>
   <translation>Exécution sur {count} workers Dask.</translation>
  </message>
  <message>
   <source>SEMSEG_PYTHON or the Processing setting names another Python. Clear it to use this engine.</source>
   <translation>SEMSEG_PYTHON ou le réglage de Traitement désigne un autre Python. Effacez-le pour utiliser ce moteur.</translation>
  </message>
  <message>
   <source>SMRF, CSF, PTD: cell size</source>
   <translation>SMRF, CSF, PTD : taille de cellule</translation>
  </message>
  <message>
   <source>SMRF, CSF, PTD: elevation threshold</source>
   <translation>SMRF, CSF, PTD : seuil d’altitude</translation>
  </message>
  <message>
   <source>SMRF: additional elevation threshold on a 45 degree slope</source>
   <translation>SMRF : seuil d’altitude supplémentaire sur une pente de 45 degrés</translation>
  </message>
  <message>
   <source>SMRF: maximum window radius (half the largest building)</source>
   <translation>SMRF : rayon maximal de la fenêtre (moitié du plus grand bâtiment)</translation>
  </message>
  <message>
   <source>SMRF: slope threshold</source>
   <translation>SMRF : seuil de pente</translation>
  </message>
  <message>
   <source>Sample point cloud</source>
   <translation>Nuage de points d’exemple</translation>
  </message>
  <message>
   <source>Sampled equally from each class.</source>
   <translation>Tirés à parts égales dans les classes.</translation>
  </message>
  <message>
   <source>Save</source>
   <translation>Enregistrer</translation>
  </message>
  <message>
   <source>Save a preset once, then select it in Classify tile. A preset with the same name is replaced. Presets for USGS, Lidar HD and AHN are included.</source>
   <translation>Enregistrez un préréglage une fois, puis choisissez-le dans Classer une dalle. Un préréglage de même nom est remplacé. Des préréglages USGS, Lidar HD et AHN sont fournis.</translation>
  </message>
  <message>
   <source>Save as…</source>
   <translation>Enregistrer sous…</translation>
  </message>
  <message>
   <source>Save delivery preset</source>
   <translation>Enregistrer un préréglage de livraison</translation>
  </message>
  <message>
   <source>Save the edited point cloud</source>
   <translation>Enregistrer le nuage de points modifié</translation>
  </message>
  <message>
   <source>Save the model and create the layer</source>
   <translation>Enregistrer le modèle et créer la couche</translation>
  </message>
  <message>
   <source>Saves a client's class codes, names, colours, LAS version and required products.</source>
   <translation>Enregistre les codes de classe, noms, couleurs, version LAS et produits exigés d'un client.</translation>
  </message>
  <message>
   <source>Saving as COPC would reorder the points. Save as LAZ instead of {path}.</source>
   <translation>Enregistrer en COPC changerait l'ordre des points. Enregistrez en LAZ au lieu de {path}.</translation>
  </message>
  <message>
   <source>Saving {name}</source>
   <translation>Enregistrement de {name}</translation>
  </message>
  <message>
   <source>Scaled to the data</source>
   <translation>Adaptés aux données</translation>
  </message>
  <message>
   <source>Scales</source>
   <translation>Échelles</translation>
  </message>
  <message>
   <source>Scanning artefact</source>
   <translation>Artefact de numérisation</translation>
  </message>
  <message>
   <source>Scheduler address, to distribute the tiles over machines with shared storage.</source>
   <translation>Adresse du planificateur, pour répartir les dalles sur des machines à stockage partagé.</translation>
  </message>
  <message>
   <source>Score (%)</source>
   <translation>Score (%)</translation>
  </message>
  <message>
   <source>Scored on labelled points {points}. The scores do not hold for the whole tile or for other sites.</source>
   <translation>Évalué sur les points étiquetés {points}. Les scores ne valent ni pour la dalle entière ni pour d’autres sites.</translation>
  </message>
  <message>
   <source>Scored on {scored:,} labelled points {points}: {fraction:.2%} of all {total:,} points, of which {labelled:.2%} are labelled. The scores do not hold for the whole tile or for other sites. To measure those, run Evaluate against an independent reference.</source>
   <translation>Évalué sur {scored:,} points étiquetés {points} : {fraction:.2%} des {total:,} points, dont {labelled:.2%} sont étiquetés. Les scores ne valent ni pour la dalle entière ni pour d’autres sites. Pour les mesurer, lancez Évaluer avec une référence indépendante.</translation>
  </message>
  <message>
   <source>Searching for the best settings</source>
   <translation>Recherche des meilleurs réglages</translation>
  </message>
  <message>
   <source>Second model</source>
   <translation>Deuxième modèle</translation>
  </message>
  <message>
   <source>Second moment, first axis</source>
   <translation>Moment d’ordre 2, premier axe</translation>
  </message>
  <message>
   <source>Second moment, second axis</source>
   <translation>Moment d’ordre 2, deuxième axe</translation>
  </message>
  <message>
   <source>Seconds</source>
   <translation>Secondes</translation>
  </message>
  <message>
   <source>Seed points</source>
   <translation>Points germes</translation>
  </message>
  <message>
   <source>Select from all classes</source>
   <translation>Sélectionner dans toutes les classes</translation>
  </message>
  <message>
   <source>Select on the map</source>
   <translation>Sélectionner sur la carte</translation>
  </message>
  <message>
   <source>Select only from this class</source>
   <translation>Sélectionner uniquement dans cette classe</translation>
  </message>
  <message>
   <source>Select, then press a number key. Shift adds, Ctrl removes, Esc clears. Arrow keys step and turn.</source>
   <translation>Sélectionnez, puis appuyez sur un chiffre. Maj ajoute, Ctrl retire, Échap efface. Les flèches déplacent et tournent la coupe.</translation>
  </message>
  <message>
   <source>Selected: {selected:,}   Unsaved: {unsaved:,}</source>
   <translation>Sélection : {selected:,}   Non enregistrés : {unsaved:,}</translation>
  </message>
  <message>
   <source>Semantic3D</source>
   <translation>Semantic3D</translation>
  </message>
  <message>
   <source>Semseg editor</source>
   <translation>Éditeur Semseg</translation>
  </message>
  <message>
   <source>Semseg is ready. Its engine takes {size:.1f} GB in {folder}.</source>
   <translation>Semseg est prêt. Son moteur occupe {size:.1f} Go dans {folder}.</translation>
  </message>
  <message>
   <source>Semseg's engine is not installed yet. Run Set up, under Semseg in the Processing toolbox.</source>
   <translation>Le moteur de Semseg n’est pas encore installé. Lancez Installer, sous Semseg dans la boîte à outils de traitements.</translation>
  </message>
  <message>
   <source>Set up</source>
   <translation>Installer</translation>
  </message>
  <message>
   <source>Set up is already running. Wait until it has finished.</source>
   <translation>L’installation est déjà en cours. Attendez qu’elle se termine.</translation>
  </message>
  <message>
   <source>Set up needs {required:.1f} GB in {folder}, but only {free:.1f} GB are free. Free some space, or choose a smaller option under PyTorch.</source>
   <translation>L'installation nécessite {required:.1f} Go dans {folder}, mais seuls {free:.1f} Go sont libres. Libérez de l'espace, ou choisissez une option plus petite sous PyTorch.</translation>
  </message>
  <message>
   <source>Set up…</source>
   <translation>Installer…</translation>
  </message>
  <message>
   <source>Settings</source>
   <translation>Réglages</translation>
  </message>
  <message>
   <source>Shade</source>
   <translation>Ombrage</translation>
  </message>
  <message>
   <source>Shape, height above ground, context and returns</source>
   <translation>Forme, hauteur au-dessus du sol, contexte et retours</translation>
  </message>
  <message>
   <source>Show</source>
   <translation>Voir</translation>
  </message>
  <message>
   <source>Show all classes</source>
   <translation>Afficher toutes les classes</translation>
  </message>
  <message>
   <source>Show only this class</source>
   <translation>Afficher uniquement cette classe</translation>
  </message>
  <message>
   <source>Show plots</source>
   <translation>Voir les graphiques</translation>
  </message>
  <message>
   <source>Show the whole section</source>
   <translation>Afficher toute la coupe</translation>
  </message>
  <message>
   <source>Side length</source>
   <translation>Longueur d’un côté</translation>
  </message>
  <message>
   <source>Simple morphological filter (SMRF)</source>
   <translation>Filtre morphologique simple (SMRF)</translation>
  </message>
  <message>
   <source>Skipped {name}: Semseg made it from other files in the same directory.</source>
   <translation>{name} est ignoré : Semseg l’a produit à partir d’autres fichiers du même dossier.</translation>
  </message>
  <message>
   <source>Skipped {name}: {edited} has the same points, with manual edits.</source>
   <translation>{name} est ignoré : {edited} contient les mêmes points, avec des modifications manuelles.</translation>
  </message>
  <message>
   <source>Slower on a GPU, with the same result on every device.</source>
   <translation>Plus lent sur un GPU, avec le même résultat sur tous les appareils.</translation>
  </message>
  <message>
   <source>Smoothing iterations</source>
   <translation>Itérations de lissage</translation>
  </message>
  <message>
   <source>Snow</source>
   <translation>Neige</translation>
  </message>
  <message>
   <source>Source class scheme</source>
   <translation>Nomenclature source</translation>
  </message>
  <message>
   <source>Sparse U-Net</source>
   <translation>U-Net creux</translation>
  </message>
  <message>
   <source>Sphericity</source>
   <translation>Sphéricité</translation>
  </message>
  <message>
   <source>Start from preset</source>
   <translation>Partir du préréglage</translation>
  </message>
  <message>
   <source>Start from the bundled network</source>
   <translation>Partir du réseau fourni</translation>
  </message>
  <message>
   <source>Start here, with one tile or a whole survey. It classifies noise, solves the terrain with the automatic ground filter, and then lets the model choose each point's class within the limits of that terrain. It can also write rasters and vector layers, and add each point's height above ground.</source>
   <translation>Commencez ici, avec une dalle ou un levé entier. L'outil classe le bruit, calcule le terrain avec le filtre de sol automatique, puis laisse le modèle choisir la classe de chaque point dans les limites de ce terrain. Il peut aussi écrire des rasters et des couches vectorielles, et ajouter la hauteur de chaque point au-dessus du sol.</translation>
  </message>
  <message>
   <source>Starting the engine</source>
   <translation>Démarrage du moteur</translation>
  </message>
  <message>
   <source>Step</source>
   <translation>Pas</translation>
  </message>
  <message>
   <source>Step backwards</source>
   <translation>Reculer d'un pas</translation>
  </message>
  <message>
   <source>Step decay (halving)</source>
   <translation>Division par deux par paliers</translation>
  </message>
  <message>
   <source>Step forwards</source>
   <translation>Avancer d'un pas</translation>
  </message>
  <message>
   <source>Stopped early: no improvement in {count} epochs.</source>
   <translation>Arrêt anticipé : aucun progrès en {count} époques.</translation>
  </message>
  <message>
   <source>Strong: for other sensors and densities</source>
   <translation>Forte : pour d’autres capteurs et densités</translation>
  </message>
  <message>
   <source>Such as 1, 3-5. By default, all but noise.</source>
   <translation>Par exemple 1, 3-5. Par défaut, toutes sauf le bruit.</translation>
  </message>
  <message>
   <source>Such as 3,4=5. The rule 1=5|6 says that a point of class 1 is 5 or 6.</source>
   <translation>Par exemple 3,4=5. La règle 1=5|6 indique qu’un point de classe 1 est 5 ou 6.</translation>
  </message>
  <message>
   <source>Such as 3,4=5; 64=1.</source>
   <translation>Par exemple 3,4=5; 64=1.</translation>
  </message>
  <message>
   <source>Such as 3-5. If empty, no class changes.</source>
   <translation>Par exemple 3-5. Si vide, aucune classe ne change.</translation>
  </message>
  <message>
   <source>Such as EPSG:2154. A CRS in the file takes precedence.</source>
   <translation>Par exemple EPSG:2154. Le SCR du fichier est prioritaire.</translation>
  </message>
  <message>
   <source>Such as EPSG:2154. Without a CRS, units are assumed to be metres.</source>
   <translation>Par exemple EPSG:2154. À défaut, les unités sont supposées être des mètres.</translation>
  </message>
  <message>
   <source>Such as Vehicle</source>
   <translation>Par exemple Véhicule</translation>
  </message>
  <message>
   <source>Such as the client's name.</source>
   <translation>Par exemple le nom du client.</translation>
  </message>
  <message>
   <source>Sum of eigenvalues</source>
   <translation>Somme des valeurs propres</translation>
  </message>
  <message>
   <source>Surface variation</source>
   <translation>Variation de surface</translation>
  </message>
  <message>
   <source>Surveyed ground points, with the columns X, Y and Z. Mark those in vegetation with VVA in any column.</source>
   <translation>Points levés au sol, avec les colonnes X, Y et Z. Marquez ceux sous végétation par VVA dans une colonne quelconque.</translation>
  </message>
  <message>
   <source>Table…</source>
   <translation>Tableau…</translation>
  </message>
  <message>
   <source>Target class scheme</source>
   <translation>Nomenclature cible</translation>
  </message>
  <message>
   <source>Temporal exclusion</source>
   <translation>Exclusion temporelle</translation>
  </message>
  <message>
   <source>Terrain RMSE</source>
   <translation>RMSE du terrain</translation>
  </message>
  <message>
   <source>Terrain RMSE in metres</source>
   <translation>RMSE du terrain en mètres</translation>
  </message>
  <message>
   <source>Test-time augmentation</source>
   <translation>Augmentation à l’inférence</translation>
  </message>
  <message>
   <source>Testing the network on {device}.</source>
   <translation>Test du réseau sur {device}.</translation>
  </message>
  <message>
   <source>Testing {tool}.</source>
   <translation>Test de l’outil {tool}.</translation>
  </message>
  <message>
   <source>Text or PLY file</source>
   <translation>Fichier texte ou PLY</translation>
  </message>
  <message>
   <source>That is too few steps to converge. Allow more minutes, or use a GPU or scaled settings.</source>
   <translation>C’est trop peu de pas pour converger. Accordez plus de minutes, ou utilisez un GPU ou des réglages adaptés aux données.</translation>
  </message>
  <message>
   <source>The Apple GPU is unused: torch needs a newer macOS, or this is a virtual machine.</source>
   <translation>Le GPU Apple est inutilisé : torch nécessite un macOS plus récent, ou il s’agit d’une machine virtuelle.</translation>
  </message>
  <message>
   <source>The CRS has no EPSG code, so it is written only as WKT, which LAS 1.2 readers may ignore.</source>
   <translation>Le SCR n'a pas de code EPSG : il n'est écrit qu'en WKT, que les lecteurs de LAS 1.2 peuvent ignorer.</translation>
  </message>
  <message>
   <source>The CUDA build of PyTorch could not be downloaded.</source>
   <translation>La version CUDA de PyTorch n’a pas pu être téléchargée.</translation>
  </message>
  <message>
   <source>The Dask scheduler {address} has no workers.</source>
   <translation>L’ordonnanceur Dask {address} n’a aucun worker.</translation>
  </message>
  <message>
   <source>The GPU failed the self-test: {cause}</source>
   <translation>Le GPU a échoué à l’autotest : {cause}</translation>
  </message>
  <message>
   <source>The GPU is not started, since the CPU is faster for {count:,} points.</source>
   <translation>Le GPU n'est pas démarré, car le processeur est plus rapide pour {count:,} points.</translation>
  </message>
  <message>
   <source>The NVIDIA driver reports no usable card. CUDA needs driver version {minimum} or later.</source>
   <translation>Le pilote NVIDIA ne signale aucune carte utilisable. CUDA nécessite un pilote de version {minimum} ou ultérieure.</translation>
  </message>
  <message>
   <source>The PyTorch build for this computer could not be downloaded. Trying the default build.</source>
   <translation>La version de PyTorch pour cet ordinateur n’a pas pu être téléchargée. Essai de la version générale.</translation>
  </message>
  <message>
   <source>The Python executable of QGIS was not found. Install from an offline bundle.</source>
   <translation>L’exécutable Python de QGIS est introuvable. Installez à partir d’un paquet hors ligne.</translation>
  </message>
  <message>
   <source>The UserData attribute contains the reference class.</source>
   <translation>L’attribut UserData contient la classe de référence.</translation>
  </message>
  <message>
   <source>The added class {code}, {name}, is replaced.</source>
   <translation>La classe ajoutée {code}, {name}, est remplacée.</translation>
  </message>
  <message>
   <source>The architecture and settings of the pretrained model are used: {name}.</source>
   <translation>L’architecture et les réglages du modèle pré-entraîné sont utilisés : {name}.</translation>
  </message>
  <message>
   <source>The architecture {name} has no published settings.</source>
   <translation>L’architecture {name} n’a pas de réglages publiés.</translation>
  </message>
  <message>
   <source>The architecture {name} has no variant {variant}.</source>
   <translation>L’architecture {name} n’a pas de variante {variant}.</translation>
  </message>
  <message>
   <source>The architecture {name} needs labels of ground and of something else.</source>
   <translation>L’architecture {name} nécessite des étiquettes de sol et d’autre chose.</translation>
  </message>
  <message>
   <source>The attribute HeightAboveGround, measured from the output's ground points.</source>
   <translation>L’attribut HeightAboveGround, mesuré depuis les points sol de la sortie.</translation>
  </message>
  <message>
   <source>The base model's vegetation bands are retained.</source>
   <translation>Les strates de végétation du modèle de base sont conservées.</translation>
  </message>
  <message>
   <source>The breaklines lie at {elevation:.1f} m, but the cloud between {minimum:.1f} and {maximum:.1f} m. Their Z coordinates must be elevations in the cloud's vertical unit.</source>
   <translation>Les lignes de rupture sont à {elevation:.1f} m, mais le nuage entre {minimum:.1f} et {maximum:.1f} m. Leurs coordonnées Z doivent être des altitudes dans l'unité verticale du nuage.</translation>
  </message>
  <message>
   <source>The bundle needs {required:.1f} GB in {folder}, but only {free:.1f} GB are free.</source>
   <translation>Le paquet nécessite {required:.1f} Go dans {folder}, mais seuls {free:.1f} Go sont libres.</translation>
  </message>
  <message>
   <source>The bundled model</source>
   <translation>Le modèle fourni</translation>
  </message>
  <message>
   <source>The class codes, LAS version and products to deliver: usgs, lidar-hd, ahn, or one from Save delivery preset.</source>
   <translation>Les codes de classe, la version LAS et les produits à livrer : usgs, lidar-hd, ahn, ou un préréglage issu d'Enregistrer un préréglage de livraison.</translation>
  </message>
  <message>
   <source>The class scheme {scheme} has no class for noise. Choose another.</source>
   <translation>La nomenclature {scheme} n’a pas de classe pour le bruit. Choisissez-en une autre.</translation>
  </message>
  <message>
   <source>The class scheme {scheme} has no class {name}.</source>
   <translation>La nomenclature {scheme} n’a pas de classe {name}.</translation>
  </message>
  <message>
   <source>The class scheme {scheme} has no height bands for vegetation.</source>
   <translation>La nomenclature {scheme} n’a pas de strates de hauteur pour la végétation.</translation>
  </message>
  <message>
   <source>The classes of the hillshade.</source>
   <translation>Les classes de l'ombrage.</translation>
  </message>
  <message>
   <source>The classes that the section shows. Hidden points are not selected.</source>
   <translation>Les classes affichées dans la coupe. Les points masqués ne sont pas sélectionnés.</translation>
  </message>
  <message>
   <source>The classes to change, such as 1, 3-5.</source>
   <translation>Les classes à modifier, par exemple 1, 3-5.</translation>
  </message>
  <message>
   <source>The client's codes. Other classes become unclassified. Default: all classes.</source>
   <translation>Les codes du client. Les autres classes deviennent non classées. Par défaut : toutes les classes.</translation>
  </message>
  <message>
   <source>The cloth method needs the Python package cloth-simulation-filter, which is built with a C++ compiler. Install a compiler and run Set up again, or choose another method.</source>
   <translation>La méthode du tissu nécessite le paquet Python cloth-simulation-filter, qui se compile avec un compilateur C++. Installez un compilateur et relancez Installer, ou choisissez une autre méthode.</translation>
  </message>
  <message>
   <source>The cloth simulation filter (CSF) of Classify ground was not installed: its package requires a C++ compiler. The other methods are available.</source>
   <translation>Le filtre par simulation de tissu (CSF) de Classer le sol n’a pas été installé : son paquet exige un compilateur C++. Les autres méthodes sont disponibles.</translation>
  </message>
  <message>
   <source>The cloud already has an attribute {old}, so the new one is named {new}.</source>
   <translation>Le nuage a déjà un attribut {old} ; le nouveau s’appelle donc {new}.</translation>
  </message>
  <message>
   <source>The cloud has no coordinate system, so its units are assumed to be metres.</source>
   <translation>Le nuage n’a pas de système de coordonnées ; ses unités sont donc supposées être des mètres.</translation>
  </message>
  <message>
   <source>The cloud has no ground points (class {codes}) to measure from. Classify ground first.</source>
   <translation>Le nuage n’a pas de points sol (classe {codes}) d’où mesurer. Classez d’abord le sol.</translation>
  </message>
  <message>
   <source>The cloud has no ground points (class {code}) to make {name} from. Classify ground assigns them.</source>
   <translation>Le nuage n'a aucun point de sol (classe {code}) pour créer {name}. Classer le sol les attribue.</translation>
  </message>
  <message>
   <source>The cloud has no points of the class {name} ({codes}), so that layer is empty. If such objects are unclassified, Classify tile assigns the class.</source>
   <translation>Le nuage n’a aucun point de la classe {name} ({codes}) : cette couche est donc vide. Si de tels objets ne sont pas classés, Classer une dalle attribue cette classe.</translation>
  </message>
  <message>
   <source>The cloud has no points of the class {name} ({codes}). Classify tile assigns it.</source>
   <translation>Le nuage n’a aucun point de la classe {name} ({codes}). Classer une dalle l’attribue.</translation>
  </message>
  <message>
   <source>The cloud has no points to make {name} from.</source>
   <translation>Le nuage n'a aucun point pour créer {name}.</translation>
  </message>
  <message>
   <source>The cloud has no vegetation points (class {codes}), so encroachments are not checked. Classify tile assigns that class.</source>
   <translation>Le nuage n’a aucun point de végétation (classe {codes}) : les empiètements ne sont donc pas contrôlés. Classer une dalle attribue cette classe.</translation>
  </message>
  <message>
   <source>The cloud has no water points (class {water}) and no ground points (class {ground}). Classify tile assigns them.</source>
   <translation>Le nuage n'a ni points d'eau (classe {water}) ni points de sol (classe {ground}). Classer une dalle les attribue.</translation>
  </message>
  <message>
   <source>The cloud has no water points (class {water}), so only water that returned no points can be found. Classify tile assigns that class.</source>
   <translation>Le nuage n'a aucun point d'eau (classe {water}) : seule l'eau qui n'a renvoyé aucun point peut être trouvée. Classer une dalle attribue cette classe.</translation>
  </message>
  <message>
   <source>The cloud has too few points to find ground: all are noise, withheld or early returns.</source>
   <translation>Le nuage a trop peu de points pour trouver le sol : tous sont du bruit, écartés ou des retours non finaux.</translation>
  </message>
  <message>
   <source>The column {name} of {path} contains '{value}', which is not a number.</source>
   <translation>La colonne {name} de {path} contient « {value} », qui n’est pas un simple nombre.</translation>
  </message>
  <message>
   <source>The column {name} ranges from {minimum:g} to {maximum:g}, but LAS stores it as integers from 0 to {limit}. Rename it in `columns` to keep it as an attribute.</source>
   <translation>La colonne {name} va de {minimum:g} à {maximum:g}, mais LAS la stocke en entiers de 0 à {limit}. Renommez-la dans `columns` pour la conserver comme attribut.</translation>
  </message>
  <message>
   <source>The columns of {path} are named {names}, which does not identify x (easting), y (northing) and z. Name all columns in their order with `columns`, such as: --columns "y x z".</source>
   <translation>Les colonnes de {path} se nomment {names}, ce qui n’identifie pas x (est), y (nord) et z. Nommez toutes les colonnes dans l’ordre avec `columns`, par exemple : --columns "y x z".</translation>
  </message>
  <message>
   <source>The computer ran out of memory. Close other programs, or work on a smaller extent.</source>
   <translation>L’ordinateur a manqué de mémoire. Fermez d’autres programmes, ou travaillez sur une emprise plus petite.</translation>
  </message>
  <message>
   <source>The coordinate range is too large for a LAS file. Check the columns.</source>
   <translation>Les points s’étendent trop loin pour un fichier LAS. Vérifiez les colonnes.</translation>
  </message>
  <message>
   <source>The coordinates exceed the range of one file at this scale. Write a VPC instead.</source>
   <translation>Les coordonnées dépassent la plage d’un seul fichier à cette échelle. Écrivez plutôt un VPC.</translation>
  </message>
  <message>
   <source>The default depends on the architecture.</source>
   <translation>Par défaut, selon l’architecture.</translation>
  </message>
  <message>
   <source>The delivery preset requires LAS 1.2, but COPC is LAS 1.4. Write .las or .laz.</source>
   <translation>Le préréglage de livraison exige LAS 1.2, mais COPC est en LAS 1.4. Écrivez un .las ou un .laz.</translation>
  </message>
  <message>
   <source>The delivery preset {name} is invalid: {cause}.</source>
   <translation>Le préréglage de livraison {name} n'est pas valide : {cause}.</translation>
  </message>
  <message>
   <source>The device has too little free memory, even for small blocks. Choose the CPU.</source>
   <translation>Le périphérique a trop peu de mémoire libre, même pour de petits blocs. Choisissez le CPU.</translation>
  </message>
  <message>
   <source>The diagnostics were copied to the clipboard.</source>
   <translation>Le diagnostic a été copié dans le presse-papiers.</translation>
  </message>
  <message>
   <source>The directory {path} contains no LAS or LAZ file.</source>
   <translation>Le dossier {path} ne contient aucun fichier LAS ou LAZ.</translation>
  </message>
  <message>
   <source>The driver of {card} is version {version}, and CUDA needs {minimum} or later. Update the driver.</source>
   <translation>Le pilote de {card} est en version {version}, et CUDA nécessite la version {minimum} ou ultérieure. Mettez le pilote à jour.</translation>
  </message>
  <message>
   <source>The edited classes of {count:,} points were written to {path}.</source>
   <translation>Les classes modifiées de {count:,} points ont été écrites dans {path}.</translation>
  </message>
  <message>
   <source>The edited tiles of {path} are remote, so they cannot be saved.</source>
   <translation>Les dalles modifiées de {path} sont distantes et ne peuvent pas être enregistrées.</translation>
  </message>
  <message>
   <source>The editor's process has ended. Its edits are recovered when the layer is opened again. {output}</source>
   <translation>Le processus de l'éditeur s'est arrêté. Ses modifications seront récupérées à la réouverture de la couche. {output}</translation>
  </message>
  <message>
   <source>The edits of a virtual point cloud can only be saved into its own tiles.</source>
   <translation>Les modifications d'un nuage de points virtuel ne peuvent être enregistrées que dans ses propres dalles.</translation>
  </message>
  <message>
   <source>The edits of {name} are saved only in {view}, which has no state file to compare them with. Use the layer as the input of Remap classes to write them to a file of their own.</source>
   <translation>Les modifications de {name} ne sont enregistrées que dans {view}, qui n’a pas de fichier d’état auquel les comparer. Utilisez la couche comme entrée de Recoder les classes pour les écrire dans un fichier distinct.</translation>
  </message>
  <message>
   <source>The edits saved in {view} were not written back. {cause}</source>
   <translation>Les modifications enregistrées dans {view} n’ont pas été reportées dans le fichier source. {cause}</translation>
  </message>
  <message>
   <source>The edits were saved to {path}.</source>
   <translation>Les modifications ont été enregistrées dans {path}.</translation>
  </message>
  <message>
   <source>The engine is not installed, or is from another version of Semseg.</source>
   <translation>Le moteur n’est pas installé, ou provient d’une autre version de Semseg.</translation>
  </message>
  <message>
   <source>The engine is ready.</source>
   <translation>Le moteur est prêt.</translation>
  </message>
  <message>
   <source>The engine was installed by another version of Semseg. Run Set up again, under Semseg in the Processing toolbox.</source>
   <translation>Le moteur a été installé par une autre version de Semseg. Relancez Installer, sous Semseg dans la boîte à outils de traitements.</translation>
  </message>
  <message>
   <source>The engine's Python ended with code {code} before the work was done. Run Set up to repair it. {output}</source>
   <translation>Le Python du moteur s’est arrêté avec le code {code} avant la fin du travail. Lancez Installer pour le réparer. {output}</translation>
  </message>
  <message>
   <source>The engine's Python, {python}, cannot load a package: {cause}. Run Set up, under Semseg in the Processing toolbox.</source>
   <translation>Le Python du moteur, {python}, ne peut pas charger un paquet : {cause}. Lancez Installer, sous Semseg dans la boîte à outils de traitements.</translation>
  </message>
  <message>
   <source>The engine's packages have no build for Python {version} on this computer ({platform}), so nothing was downloaded. Set up needs 64-bit Intel or AMD Windows, an Apple silicon Mac with macOS 15 or later, or Linux on x86-64 or ARM64 with glibc 2.28 or later.</source>
   <translation>Les paquets du moteur n’existent pas pour Python {version} sur cet ordinateur ({platform}) ; rien n’a donc été téléchargé. Installer nécessite Windows 64 bits Intel ou AMD, un Mac Apple silicon sous macOS 15 ou ultérieur, ou Linux x86-64 ou ARM64 avec glibc 2.28 ou ultérieure.</translation>
  </message>
  <message>
   <source>The engine's process crashed or was killed, perhaps for lack of memory. No unfinished file was kept. {output}</source>
   <translation>Le processus du moteur a planté ou a été tué, peut-être faute de mémoire. Aucun fichier inachevé n’a été conservé. {output}</translation>
  </message>
  <message>
   <source>The examples cover the whole point cloud. Leave some of it unmarked.</source>
   <translation>Les exemples couvrent tout le nuage de points. Laissez-en une partie sans marque.</translation>
  </message>
  <message>
   <source>The examples lie on the ground, so the class is taken from ground points.</source>
   <translation>Les exemples sont au sol : la classe est donc prise parmi les points du sol.</translation>
  </message>
  <message>
   <source>The file contains no points.</source>
   <translation>Le fichier ne contient aucun point.</translation>
  </message>
  <message>
   <source>The file has no coordinate system, so the layer's is used: {crs}.</source>
   <translation>Le fichier n’a pas de système de coordonnées ; celui de la couche est donc utilisé : {crs}.</translation>
  </message>
  <message>
   <source>The finest voxel is {voxel:g} m, for a point spacing of {spacing:.2f} m.</source>
   <translation>Le voxel le plus fin est de {voxel:g} m, pour un espacement des points de {spacing:.2f} m.</translation>
  </message>
  <message>
   <source>The folder to install from without a network, or to build the bundle in.</source>
   <translation>Le dossier à partir duquel installer sans réseau, ou dans lequel créer le paquet.</translation>
  </message>
  <message>
   <source>The ground model {path} cannot be read. Reinstall Semseg.</source>
   <translation>Le modèle de sol {path} est illisible. Réinstallez Semseg.</translation>
  </message>
  <message>
   <source>The height limits of polygon {number} must be two numbers, the minimum below the maximum.</source>
   <translation>Les limites de hauteur du polygone {number} doivent être deux nombres, le minimum inférieur au maximum.</translation>
  </message>
  <message>
   <source>The installer failed, and the engine was not changed. If it could not connect, check the proxy under Options, Network, or install from an offline bundle. Installer output: {output}</source>
   <translation>L’installateur a échoué et le moteur n’a pas été modifié. S’il n’a pas pu se connecter, vérifiez le proxy sous Options, Réseau, ou installez à partir d’un paquet hors ligne. Sortie de l’installateur : {output}</translation>
  </message>
  <message>
   <source>The label -1 is interpreted as unlabelled, so 1 is added to all labels.</source>
   <translation>L’étiquette -1 est comprise comme non étiqueté ; 1 est donc ajouté à toutes les étiquettes.</translation>
  </message>
  <message>
   <source>The labelled area is too small for a validation split. Label more, or specify a validation cloud.</source>
   <translation>La zone étiquetée est trop petite pour en réserver une partie à la validation. Étiquetez davantage, ou indiquez un nuage de validation.</translation>
  </message>
  <message>
   <source>The largest findings. Ground is brown, buildings are red, water is blue and the rest is green.</source>
   <translation>Les principales anomalies. Le sol est en brun, les bâtiments en rouge, l'eau en bleu et le reste en vert.</translation>
  </message>
  <message>
   <source>The layer buildings: footprints with their heights and roof type.</source>
   <translation>La couche buildings : les emprises, avec leurs hauteurs et leur type de toit.</translation>
  </message>
  <message>
   <source>The layer {name} has the filter {filter}, which Semseg cannot apply. Clear the filter, or first save the filtered points with the Filter tool of QGIS, under Point cloud extraction.</source>
   <translation>La couche {name} a le filtre {filter}, que Semseg ne peut pas appliquer. Effacez le filtre, ou enregistrez d’abord les points filtrés avec l’outil Filtrer de QGIS, sous Extraction de nuages de points.</translation>
  </message>
  <message>
   <source>The layer {name} has unsaved edits. Save or discard them first.</source>
   <translation>La couche {name} a des modifications non enregistrées. Enregistrez-les ou abandonnez-les d’abord.</translation>
  </message>
  <message>
   <source>The layer {name} is not a point cloud.</source>
   <translation>La couche {name} n’est pas un nuage de points.</translation>
  </message>
  <message>
   <source>The layers conductors, towers and encroachments.</source>
   <translation>Les couches conductors, towers et encroachments.</translation>
  </message>
  <message>
   <source>The layers trees and crowns.</source>
   <translation>Les couches trees et crowns.</translation>
  </message>
  <message>
   <source>The marks cover too large an area. Mark a few examples, or use Train network.</source>
   <translation>Les marques couvrent une zone trop grande. Marquez quelques exemples, ou utilisez Entraîner un réseau.</translation>
  </message>
  <message>
   <source>The maximum height in each cell, as a GeoTIFF.</source>
   <translation>La hauteur maximale de chaque cellule, en GeoTIFF.</translation>
  </message>
  <message>
   <source>The model exceeds the limit of 1 GB. Train a smaller one.</source>
   <translation>Le modèle dépasserait 1 Go. Entraînez-en un plus petit.</translation>
  </message>
  <message>
   <source>The model has no scores: training ended before its first validation.</source>
   <translation>Le modèle n’a pas de scores : l’entraînement s’est terminé avant sa première validation.</translation>
  </message>
  <message>
   <source>The model is then specific to the sensor.</source>
   <translation>Le modèle ne convient alors qu’au même capteur.</translation>
  </message>
  <message>
   <source>The model needs a ground filter that this version of Semseg does not have: {filter}. Update Semseg.</source>
   <translation>Le modèle nécessite un filtre de sol que cette version de Semseg n’a pas : {filter}. Mettez Semseg à jour.</translation>
  </message>
  <message>
   <source>The model then requires RGB values in every point cloud.</source>
   <translation>Le modèle exige alors des valeurs RVB dans chaque nuage de points.</translation>
  </message>
  <message>
   <source>The model {name} is saved. Select it in Classify tile for other tiles.</source>
   <translation>Le modèle {name} est enregistré. Choisissez-le dans Classer une dalle pour d'autres dalles.</translation>
  </message>
  <message>
   <source>The model's class {code}, {name}, belongs to the {source} scheme, and {code} means {other} in the {target} scheme. Set `scheme` to {key}.</source>
   <translation>La classe {code} du modèle, {name}, appartient à la nomenclature {source}, et {code} signifie {other} dans la nomenclature {target}. Réglez `scheme` sur {key}.</translation>
  </message>
  <message>
   <source>The model's class {code}, {name}, is delivered as unclassified, since the preset gives {code} another meaning. To keep it, save a preset with a rule for {code}.</source>
   <translation>La classe {code} du modèle, {name}, est livrée comme non classée, car le préréglage donne à {code} une autre signification. Pour la conserver, enregistrez un préréglage avec une règle pour {code}.</translation>
  </message>
  <message>
   <source>The model's {source} classes are written as {target} classes: {changes}. If the cloud uses the model's codes, set `scheme` to {key}.</source>
   <translation>Les classes {source} du modèle sont écrites en classes {target} : {changes}. Si le nuage de points utilise les codes du modèle, réglez `scheme` sur {key}.</translation>
  </message>
  <message>
   <source>The models of an ensemble must have the same class scheme, and these have {first} and {second}.</source>
   <translation>Les modèles d’un ensemble doivent avoir la même nomenclature, or ceux-ci ont {first} et {second}.</translation>
  </message>
  <message>
   <source>The models of an ensemble must have the same classes.</source>
   <translation>Les modèles d'un ensemble doivent avoir les mêmes classes.</translation>
  </message>
  <message>
   <source>The models were trained with different versions of the ground filter. The first one's is used.</source>
   <translation>Les modèles ont appris avec des versions différentes du filtre de sol. Celle du premier est utilisée.</translation>
  </message>
  <message>
   <source>The most accurate transformation from {source} to {target} needs the grid {grids}, which is not installed. Positions may be off by metres. Install the grid, or use the point cloud's CRS.</source>
   <translation>La transformation la plus précise de {source} vers {target} nécessite la grille {grids}, qui n'est pas installée. Les positions peuvent être décalées de plusieurs mètres. Installez la grille ou utilisez le SCR du nuage de points.</translation>
  </message>
  <message>
   <source>The most important features: {names}.</source>
   <translation>Les descripteurs les plus importants : {names}.</translation>
  </message>
  <message>
   <source>The offline bundle does not include Dask, so it is not installed.</source>
   <translation>Le paquet hors ligne ne contient pas Dask, qui n’est donc pas installé.</translation>
  </message>
  <message>
   <source>The offline bundle does not include PyTorch, so networks cannot be trained, or run on a GPU.</source>
   <translation>Le paquet hors ligne ne contient pas PyTorch : les réseaux ne peuvent donc être ni entraînés, ni exécutés sur un GPU.</translation>
  </message>
  <message>
   <source>The offline bundle does not include the cloth simulation filter (CSF) of Classify ground.</source>
   <translation>Le paquet hors ligne ne contient pas le filtre par simulation de tissu (CSF) de la classification du sol.</translation>
  </message>
  <message>
   <source>The other parameters add to its settings, or replace them.</source>
   <translation>Les autres paramètres complètent ou remplacent ses réglages.</translation>
  </message>
  <message>
   <source>The output contains only the points inside the extent.</source>
   <translation>La sortie ne contient que les points à l’intérieur.</translation>
  </message>
  <message>
   <source>The output {path} exists, and is not a result of {input}. Pass --overwrite to replace it. To process several tiles, pass their directory as INPUT.</source>
   <translation>La sortie {path} existe et n’est pas un résultat de {input}. Ajoutez --overwrite pour la remplacer. Pour traiter plusieurs dalles, donnez leur dossier comme INPUT.</translation>
  </message>
  <message>
   <source>The output {path} exists, and is not marked as written by Semseg. Pass --overwrite to replace it.</source>
   <translation>La sortie {path} existe et n’est pas marquée comme écrite par Semseg. Ajoutez --overwrite pour la remplacer.</translation>
  </message>
  <message>
   <source>The output {path} is a folder. Specify a file name.</source>
   <translation>La sortie {path} est un dossier. Indiquez un fichier.</translation>
  </message>
  <message>
   <source>The output {path} is also an input. Choose another name.</source>
   <translation>La sortie {path} est aussi une entrée. Choisissez un autre nom.</translation>
  </message>
  <message>
   <source>The output {path} is read-only. Make it writable, or choose another name.</source>
   <translation>La sortie {path} est en lecture seule. Rendez-la modifiable ou choisissez un autre nom.</translation>
  </message>
  <message>
   <source>The plots need the package pyqtgraph, which Set up installs.</source>
   <translation>Les graphiques nécessitent le paquet pyqtgraph, que fournit l’outil Installer.</translation>
  </message>
  <message>
   <source>The point cloud has no points to check, other than noise and withheld points.</source>
   <translation>Le nuage de points n'a aucun point à contrôler, hormis le bruit et les points écartés.</translation>
  </message>
  <message>
   <source>The point cloud has too few points for reliable ground classification: {count}, where the minimum is {minimum}.</source>
   <translation>Le nuage a trop peu de points pour classer le sol de façon fiable : {count}, alors que le minimum est {minimum}.</translation>
  </message>
  <message>
   <source>The point cloud was replaced by one with other points, so its unsaved edits cannot be applied. Their journal is kept as {path}.</source>
   <translation>Le nuage de points a été remplacé par un nuage aux points différents : ses modifications non enregistrées ne peuvent pas être appliquées. Leur journal est conservé sous {path}.</translation>
  </message>
  <message>
   <source>The point clouds have changed since this run. Run Evaluate again.</source>
   <translation>Les nuages ont changé depuis cette exécution. Relancez Évaluer.</translation>
  </message>
  <message>
   <source>The point format changes from {old} to {new}, to hold every class and field.</source>
   <translation>Le format de point passe de {old} à {new}, pour contenir toutes les classes et tous les champs.</translation>
  </message>
  <message>
   <source>The polygons have no field '{field}'. Their fields: {fields}.</source>
   <translation>Les polygones n’ont pas de champ « {field} ». Leurs champs : {fields}.</translation>
  </message>
  <message>
   <source>The prediction is in {first}, but the reference is in {second}. Reproject one of them.</source>
   <translation>La prédiction est en {first}, mais la référence est en {second}. Reprojetez l’une des deux.</translation>
  </message>
  <message>
   <source>The preview is magenta. Mark what it misses as examples, and its errors as counter-examples.</source>
   <translation>L'aperçu est en magenta. Marquez ses oublis comme exemples, et ses erreurs comme contre-exemples.</translation>
  </message>
  <message>
   <source>The preview's process has ended, perhaps for lack of memory. Add a mark to restart it.</source>
   <translation>Le processus de l'aperçu s'est arrêté, peut-être par manque de mémoire. Ajoutez une marque pour le relancer.</translation>
  </message>
  <message>
   <source>The previous {path} had manual edits, which this run does not include. The edited cloud is kept as {archive}.</source>
   <translation>Le précédent {path} contenait des modifications manuelles, que cette exécution n’inclut pas. Le nuage de points modifié est conservé sous {archive}.</translation>
  </message>
  <message>
   <source>The published settings are larger, and need a GPU.</source>
   <translation>Ceux publiés sont plus gros, et demandent un GPU.</translation>
  </message>
  <message>
   <source>The reference is unlabelled: all its matched points are in ignored classes ({ignored}).</source>
   <translation>La référence n’est pas étiquetée : tous ses points appariés sont dans des classes ignorées ({ignored}).</translation>
  </message>
  <message>
   <source>The reference is unlabelled: none of its matched points has a class.</source>
   <translation>La référence n’est pas étiquetée : aucun de ses points appariés n’a de classe.</translation>
  </message>
  <message>
   <source>The same area, with correct classes.</source>
   <translation>Le même lieu, avec des classes justes.</translation>
  </message>
  <message>
   <source>The same seed gives the same scene.</source>
   <translation>La même graine donne la même scène.</translation>
  </message>
  <message>
   <source>The scene has hills, houses, a large flat roof, trees, cars, a power line, a river with a bridge, and noise, with returns, intensity and colour. It is much easier than a real survey, so do not judge accuracy by it.</source>
   <translation>La scène comporte des collines, des maisons, un grand toit plat, des arbres, des voitures, une ligne électrique, une rivière avec un pont, et du bruit, avec retours, intensité et couleur. Elle est bien plus facile qu’un vrai levé : ne jugez pas l’exactitude d’après elle.</translation>
  </message>
  <message>
   <source>The scene needs {pulses:,.0f} pulses, and the maximum is {limit:,}. Reduce `size` or `density`.</source>
   <translation>La scène demande {pulses:,.0f} impulsions, et le maximum est de {limit:,}. Réduisez `size` ou `density`.</translation>
  </message>
  <message>
   <source>The self-test passed. Python: {version}. Device: {device}.</source>
   <translation>L’autotest a réussi. Python : {version}. Périphérique : {device}.</translation>
  </message>
  <message>
   <source>The settings of SMRF, CSF and PTD are in the advanced parameters.</source>
   <translation>Les réglages de SMRF, CSF et PTD sont dans les paramètres avancés.</translation>
  </message>
  <message>
   <source>The tiles differ in their height unit. Export them one by one.</source>
   <translation>Les dalles n’ont pas la même unité de hauteur. Exportez-les une par une.</translation>
  </message>
  <message>
   <source>The tiles have different GPS time types or offsets. Write a VPC instead.</source>
   <translation>Les dalles ont des types ou des décalages de temps GPS différents. Écrivez plutôt un VPC.</translation>
  </message>
  <message>
   <source>The tiles' offsets differ, so coordinates are rounded to {step:g}.</source>
   <translation>Les décalages des dalles diffèrent ; les coordonnées sont donc arrondies à {step:g}.</translation>
  </message>
  <message>
   <source>The unsaved edits of {count:,} points were recovered.</source>
   <translation>Les modifications non enregistrées de {count:,} points ont été récupérées.</translation>
  </message>
  <message>
   <source>The vector layer has coordinates that are invalid in its CRS, {crs}.</source>
   <translation>La couche vecteur a des coordonnées invalides dans son SCR, {crs}.</translation>
  </message>
  <message>
   <source>The weights are interpolated with {fraction:.0%} of the base model.</source>
   <translation>Les poids sont interpolés avec {fraction:.0%} du modèle de base.</translation>
  </message>
  <message>
   <source>The wheel of uv is corrupt: {cause}.</source>
   <translation>Le wheel de uv est endommagé : {cause}.</translation>
  </message>
  <message>
   <source>There are no ground points (class 2), so misclassification and vertical accuracy are not fully checked. Run Classify ground first.</source>
   <translation>Il n'y a aucun point sol (classe 2) : les erreurs de classification et l'exactitude verticale ne sont pas entièrement contrôlées. Lancez d'abord Classer le sol.</translation>
  </message>
  <message>
   <source>There are no points along the line.</source>
   <translation>Aucun point du nuage ne se trouve le long de la ligne.</translation>
  </message>
  <message>
   <source>There is no Apple GPU that this torch can use.</source>
   <translation>Il n’y a pas de GPU Apple utilisable par ce torch.</translation>
  </message>
  <message>
   <source>There is no Python at {path}. Correct or clear SEMSEG_PYTHON, or the setting of Semseg under Options, Processing, Providers.</source>
   <translation>Il n’y a pas de Python à l’emplacement {path}. Corrigez ou effacez SEMSEG_PYTHON, ou le réglage de Semseg sous Options, Traitement, Fournisseurs.</translation>
  </message>
  <message>
   <source>There is no delivery preset '{name}'. Give a .json file, or one of: {names}.</source>
   <translation>Il n'y a pas de préréglage de livraison « {name} ». Indiquez un fichier .json, ou l'un de ceux-ci : {names}.</translation>
  </message>
  <message>
   <source>There is no file {path}.</source>
   <translation>Le fichier {path} n’existe pas.</translation>
  </message>
  <message>
   <source>There is no offline bundle at {folder}.</source>
   <translation>Il n’y a pas de paquet hors ligne dans {folder}.</translation>
  </message>
  <message>
   <source>There is nothing to change. Set rules in `table`, or a different `target` scheme.</source>
   <translation>Il n’y a rien à changer. Indiquez des règles dans `table`, ou une autre nomenclature `target`.</translation>
  </message>
  <message>
   <source>These columns are empty or non-numeric, and are left out: {names}.</source>
   <translation>Ces colonnes contiennent du texte ou sont vides, et sont omises : {names}.</translation>
  </message>
  <message>
   <source>Third model</source>
   <translation>Troisième modèle</translation>
  </message>
  <message>
   <source>This Python has no pip. Add the package python3-pip to your system, or install from an offline bundle.</source>
   <translation>Ce Python n’a pas pip. Ajoutez le paquet python3-pip à votre système, ou installez à partir d’un paquet hors ligne.</translation>
  </message>
  <message>
   <source>This job needs colour, and {path} has none.</source>
   <translation>Ce traitement nécessite la couleur, et {path} n’en a pas.</translation>
  </message>
  <message>
   <source>This job needs intensity, and {path} has none.</source>
   <translation>Ce traitement nécessite l’intensité, et {path} n’en a pas.</translation>
  </message>
  <message>
   <source>This output must be a single .las or .laz file, got {name}.</source>
   <translation>Cette sortie doit être un seul fichier .las ou .laz, et non {name}.</translation>
  </message>
  <message>
   <source>To see errors on the map, run Evaluate.</source>
   <translation>Pour voir les erreurs sur la carte, lancez Évaluer.</translation>
  </message>
  <message>
   <source>Tool</source>
   <translation>Outil</translation>
  </message>
  <message>
   <source>Total error</source>
   <translation>Erreur totale</translation>
  </message>
  <message>
   <source>Towers</source>
   <translation>Pylônes</translation>
  </message>
  <message>
   <source>Train</source>
   <translation>Entraîner</translation>
  </message>
  <message>
   <source>Train and evaluate</source>
   <translation>Entraîner et évaluer</translation>
  </message>
  <message>
   <source>Train forest</source>
   <translation>Entraîner une forêt</translation>
  </message>
  <message>
   <source>Train network</source>
   <translation>Entraîner un réseau</translation>
  </message>
  <message>
   <source>Train or open a model to see its card.</source>
   <translation>Entraînez ou ouvrez un modèle pour voir sa fiche.</translation>
  </message>
  <message>
   <source>Train or open a random forest to see its feature importances.</source>
   <translation>Entraînez ou ouvrez une forêt aléatoire pour voir l’importance de ses descripteurs.</translation>
  </message>
  <message>
   <source>Training</source>
   <translation>Entraînement</translation>
  </message>
  <message>
   <source>Training a network, a GPU and architectures other than sparse-unet need torch, which is not installed. Run Set up to install it.</source>
   <translation>L'entraînement d'un réseau, un GPU et les architectures autres que sparse-unet nécessitent torch, qui n'est pas installé. Lancez l'installation pour l'ajouter.</translation>
  </message>
  <message>
   <source>Training data</source>
   <translation>Données d’entraînement</translation>
  </message>
  <message>
   <source>Training did not improve the validation score, so the base model's weights are kept.</source>
   <translation>L'entraînement n'a pas amélioré le score de validation : les poids du modèle de base sont conservés.</translation>
  </message>
  <message>
   <source>Training diverged. Lower the learning rate.</source>
   <translation>L’entraînement a divergé. Réduisez le taux d’apprentissage.</translation>
  </message>
  <message>
   <source>Training every layer did not clearly improve the validation score, so only the last layer is changed.</source>
   <translation>L'entraînement de toutes les couches n'a pas nettement amélioré le score de validation : seule la dernière couche est modifiée.</translation>
  </message>
  <message>
   <source>Training loss</source>
   <translation>Perte d’entraînement</translation>
  </message>
  <message>
   <source>Training needs at least two labelled classes, and the cloud is unlabelled or has one (its codes: {codes}; ignored: {ignored}).</source>
   <translation>L’entraînement nécessite au moins deux classes étiquetées, et le nuage n’est pas étiqueté ou n’en a qu’une (ses codes : {codes} ; ignorés : {ignored}).</translation>
  </message>
  <message>
   <source>Training of {name}</source>
   <translation>Entraînement de {name}</translation>
  </message>
  <message>
   <source>Training ran out of memory on {device}. Close other programs, or choose another device or smaller settings. The next run with the same settings resumes after the last finished epoch.</source>
   <translation>L'entraînement a manqué de mémoire sur {device}. Fermez d'autres programmes, ou choisissez un autre périphérique ou des réglages plus petits. La prochaine exécution avec les mêmes réglages reprend après la dernière époque terminée.</translation>
  </message>
  <message>
   <source>Training report</source>
   <translation>Rapport d’entraînement</translation>
  </message>
  <message>
   <source>Training time in minutes</source>
   <translation>Durée d’entraînement en minutes</translation>
  </message>
  <message>
   <source>Training time per network in minutes</source>
   <translation>Durée d’entraînement par réseau, en minutes</translation>
  </message>
  <message>
   <source>Trains a deep neural network on labelled point clouds, from scratch or by fine-tuning.</source>
   <translation>Entraîne un réseau de neurones profond sur des nuages de points étiquetés, de zéro ou par affinage.</translation>
  </message>
  <message>
   <source>Trains a random forest on labelled point clouds, and evaluates it on another.</source>
   <translation>Entraîne une forêt sur des nuages étiquetés, et l’évalue sur un autre.</translation>
  </message>
  <message>
   <source>Trains a random forest on labelled point clouds, in under a minute.</source>
   <translation>Entraîne une forêt aléatoire sur des nuages de points étiquetés, en moins d’une minute.</translation>
  </message>
  <message>
   <source>Trains three transformer networks, and classifies with their ensemble.</source>
   <translation>Entraîne trois réseaux transformeurs, et classe avec leur ensemble.</translation>
  </message>
  <message>
   <source>Transmission tower</source>
   <translation>Pylône</translation>
  </message>
  <message>
   <source>Trees</source>
   <translation>Arbres</translation>
  </message>
  <message>
   <source>Truck</source>
   <translation>Camion</translation>
  </message>
  <message>
   <source>True or False</source>
   <translation>True ou False</translation>
  </message>
  <message>
   <source>Two outputs have the same path, {path}. Choose another name for one.</source>
   <translation>Deux sorties s’appellent {path}. Choisissez un autre nom pour l’une d’elles.</translation>
  </message>
  <message>
   <source>Type</source>
   <translation>Type</translation>
  </message>
  <message>
   <source>Type I error: ground classified as non-ground</source>
   <translation>Erreur de type I : sol classé en sursol</translation>
  </message>
  <message>
   <source>Type II error: non-ground classified as ground</source>
   <translation>Erreur de type II : sursol classé en sol</translation>
  </message>
  <message>
   <source>Unchanged</source>
   <translation>Inchangé</translation>
  </message>
  <message>
   <source>Unchanged: {count:,} noise points.</source>
   <translation>Inchangés : {count:,} points de bruit.</translation>
  </message>
  <message>
   <source>Unchanged: {count:,} points outside the polygons.</source>
   <translation>Inchangés : {count:,} points hors des polygones.</translation>
  </message>
  <message>
   <source>Unchanged: {count:,} points that are already in classes {codes}.</source>
   <translation>Inchangés : {count:,} points déjà dans les classes {codes}.</translation>
  </message>
  <message>
   <source>Unchanged: {count:,} points that were manually set to unclassified.</source>
   <translation>Inchangés : {count:,} points mis manuellement en non classé.</translation>
  </message>
  <message>
   <source>Unchanged: {count:,} withheld points.</source>
   <translation>Inchangés : {count:,} points écartés (withheld).</translation>
  </message>
  <message>
   <source>Unclassified</source>
   <translation>Non classé</translation>
  </message>
  <message>
   <source>Unclassified points, and classes that this tool assigns</source>
   <translation>Points non classés, et classes attribuées par cet outil</translation>
  </message>
  <message>
   <source>Undo</source>
   <translation>Annuler la modification</translation>
  </message>
  <message>
   <source>Unflagged noise</source>
   <translation>Bruit non signalé</translation>
  </message>
  <message>
   <source>Unknown</source>
   <translation>Inconnu</translation>
  </message>
  <message>
   <source>Unlabelled</source>
   <translation>Non étiqueté</translation>
  </message>
  <message>
   <source>Unmatched in the prediction</source>
   <translation>Non appariés dans la prédiction</translation>
  </message>
  <message>
   <source>Unmatched in the reference</source>
   <translation>Non appariés dans la référence</translation>
  </message>
  <message>
   <source>Unmatched points of the prediction</source>
   <translation>Points non appariés de la prédiction</translation>
  </message>
  <message>
   <source>Unmatched points of the reference</source>
   <translation>Points non appariés de la référence</translation>
  </message>
  <message>
   <source>Unmatched points: {predicted:,} in the prediction and {reference:,} in the reference.</source>
   <translation>Points non appariés : {predicted:,} dans la prédiction et {reference:,} dans la référence.</translation>
  </message>
  <message>
   <source>Updating {name} on the map</source>
   <translation>Mise à jour de {name} sur la carte</translation>
  </message>
  <message>
   <source>Use colour</source>
   <translation>Utiliser la couleur</translation>
  </message>
  <message>
   <source>Use intensity</source>
   <translation>Utiliser l’intensité</translation>
  </message>
  <message>
   <source>Use it for a roof face, a yard or a deck, instead of digitizing its outline. It fits a plane to the seed points, rejects outliers, and grows the region over connected points. Other points are not changed.</source>
   <translation>À utiliser pour un pan de toit, une cour ou un tablier, au lieu d’en numériser le contour. Il ajuste un plan aux points germes, rejette les points aberrants, et étend la région aux points connexes. Les autres points ne changent pas.</translation>
  </message>
  <message>
   <source>Use it for point clouds that the other tools cannot open. The delimiter, decimal separator and header are detected automatically. Columns without a LAS field become extra attributes.</source>
   <translation>À utiliser pour les nuages que les autres outils ne peuvent pas ouvrir. Il trouve seul le séparateur, la marque décimale et l’en-tête. Les colonnes sans champ LAS deviennent des attributs.</translation>
  </message>
  <message>
   <source>Use it for software and benchmarks that do not read LAZ. CSV and PLY contain coordinates, intensity, colour, returns and class; XYZ contains coordinates only. The extension .txt writes a Semantic3D pair of .txt and .labels files.</source>
   <translation>À utiliser pour les logiciels et bancs d’essai qui ne lisent pas le LAZ. CSV et PLY reçoivent position, intensité, couleur, retours et classe ; XYZ ne reçoit que la position. Un nom en .txt donne la paire .txt et .labels de Semantic3D.</translation>
  </message>
  <message>
   <source>Use it for the highest accuracy on labelled tiles. With few labels, fine-tune the bundled network. Cancel saves the best model so far, and a run with the same settings resumes the training.</source>
   <translation>À utiliser quand vous avez des dalles étiquetées et voulez le résultat le plus exact. Avec peu d’étiquettes, affinez le réseau fourni. Annuler conserve le meilleur modèle obtenu, et relancer avec les mêmes réglages reprend l’entraînement.</translation>
  </message>
  <message>
   <source>Use it to apply the classes of a labelled tile or a few labelled polygons to other data. It trains a random forest on geometric features of each point's neighbourhood, and needs no GPU.</source>
   <translation>À utiliser quand vous avez une dalle étiquetée ou quelques polygones étiquetés, et voulez les mêmes classes ailleurs. Il construit une forêt aléatoire sur la forme du voisinage de chaque point, sans GPU.</translation>
  </message>
  <message>
   <source>Use it to convert point clouds from several producers to one class scheme before training, or to deliver in a client's scheme. Rules use the input's class codes, and override the conversion between schemes.</source>
   <translation>À utiliser pour ramener les nuages de plusieurs producteurs à un même jeu de codes avant l’entraînement, ou pour livrer dans les codes d’un client. Vos règles sont dans les codes de l’entrée, et priment sur les tables des nomenclatures.</translation>
  </message>
  <message>
   <source>Use it to create training labels from digitized polygons or building footprints, or to correct a classification. For training, points outside the polygons get class 0, which training ignores. Where polygons overlap, the smaller one takes precedence.</source>
   <translation>À utiliser pour créer des étiquettes d’entraînement à partir de quelques polygones ou d’emprises de bâtiments, ou pour corriger un résultat. Pour l’entraînement, les points hors des polygones reçoivent la classe 0, qui est ignorée. Là où des polygones se recouvrent, le plus petit l’emporte.</translation>
  </message>
  <message>
   <source>Use it to measure how well a random forest generalises to an independent area. All points of the test point cloud are classified, and the result is compared with its labels.</source>
   <translation>À utiliser pour savoir si vos classes se transposent à un lieu que la forêt n’a pas vu. Le nuage de test est reclassé entièrement, et le résultat est comparé à ses propres étiquettes.</translation>
  </message>
  <message>
   <source>Use it to plot an elevation profile of a result and its reference. Lengths are in metres. The output has at most 200,000 points per point cloud. To view or correct a section on the screen, use Edit point cloud in the Semseg menu.</source>
   <translation>Sert à tracer le profil altimétrique d'un résultat et de sa référence. Les longueurs sont en mètres. La sortie compte au plus 200 000 points par nuage. Pour voir ou corriger une coupe à l'écran, utilisez Modifier le nuage de points dans le menu Semseg.</translation>
  </message>
  <message>
   <source>Use it to prioritise manual review. Classify with 'Add confidence' first. Then step through these areas on the Review tab of Edit point cloud, and correct them there.</source>
   <translation>Sert à prioriser la vérification manuelle. Classez d'abord avec « Ajouter la confiance ». Parcourez ensuite ces zones dans l'onglet Revue de Modifier le nuage de points, et corrigez-les.</translation>
  </message>
  <message>
   <source>Use it to style, filter or analyse a point cloud by planarity, verticality and other features. Train forest does not need it. Values are in metres, whatever the CRS units; noise points have no values.</source>
   <translation>À utiliser pour styler ou filtrer un nuage par planéité, verticalité, etc., ou pour alimenter votre propre analyse. Entraîner une forêt n’en a pas besoin. Les valeurs sont en mètres, quelle que soit l’unité du nuage ; les points de bruit n’en reçoivent pas.</translation>
  </message>
  <message>
   <source>Use it with a GPU, when accuracy matters more than time. One network uses the Dice loss, one adds a deeper head, and one adds cross-entropy. The ensemble then classifies the point cloud, with five views per network.</source>
   <translation>À utiliser avec un GPU, quand la précision compte plus que le temps. Un réseau apprend avec la perte de Dice, un autre y ajoute une tête plus profonde, et le dernier l’entropie croisée. Ils classent ensuite le nuage ensemble, chacun sous cinq vues.</translation>
  </message>
  <message>
   <source>Use it with a model from Train forest, or with the bundled one for ground, vegetation and buildings in airborne data.</source>
   <translation>À utiliser avec un modèle entraîné, ou avec la forêt fournie pour le sol, la végétation et les bâtiments dans les données aéroportées.</translation>
  </message>
  <message>
   <source>Use only existing ground points</source>
   <translation>Utiliser uniquement les points sol existants</translation>
  </message>
  <message>
   <source>Use only the existing ground points as the terrain. No ground point is added or reclassified.</source>
   <translation>Utiliser uniquement les points sol existants comme terrain. Aucun point sol n’est ajouté ni reclassé.</translation>
  </message>
  <message>
   <source>Using colour, as published. The model will need it in every cloud.</source>
   <translation>Utilisation de la couleur, comme publié. Le modèle en aura besoin dans chaque nuage.</translation>
  </message>
  <message>
   <source>Using intensity, as published. The model will need it in every cloud.</source>
   <translation>Utilisation de l’intensité, comme publié. Le modèle en aura besoin dans chaque nuage.</translation>
  </message>
  <message>
   <source>Utilities</source>
   <translation>Utilitaires</translation>
  </message>
  <message>
   <source>VPC tile format</source>
   <translation>Format des dalles d’un VPC</translation>
  </message>
  <message>
   <source>Validation</source>
   <translation>Validation</translation>
  </message>
  <message>
   <source>Validation mean IoU</source>
   <translation>IoU moyenne de validation</translation>
  </message>
  <message>
   <source>Validation mean IoU (%)</source>
   <translation>IoU moyenne de validation (%)</translation>
  </message>
  <message>
   <source>Validation mean IoU: {base:.1%} before training, {result:.1%} after.</source>
   <translation>IoU moyenne de validation : {base:.1%} avant l'entraînement, {result:.1%} après.</translation>
  </message>
  <message>
   <source>Validation point cloud</source>
   <translation>Nuage de points de validation</translation>
  </message>
  <message>
   <source>Variants</source>
   <translation>Variantes</translation>
  </message>
  <message>
   <source>Vegetated (VVA)</source>
   <translation>Sous végétation (VVA)</translation>
  </message>
  <message>
   <source>Vegetation</source>
   <translation>Végétation</translation>
  </message>
  <message>
   <source>Vegetation classes</source>
   <translation>Classes de végétation</translation>
  </message>
  <message>
   <source>Vegetation classes to classify by height</source>
   <translation>Classes à répartir en strates de végétation</translation>
  </message>
  <message>
   <source>Vegetation clearance</source>
   <translation>Distance de sécurité à la végétation</translation>
  </message>
  <message>
   <source>Vegetation is not classified, so the canopy height model includes the unclassified points.</source>
   <translation>La végétation n'est pas classée : le modèle de hauteur de canopée inclut donc les points non classés.</translation>
  </message>
  <message>
   <source>Vegetation nearer than this to a conductor is an encroachment.</source>
   <translation>La végétation plus proche d’un conducteur que cette distance est un empiètement.</translation>
  </message>
  <message>
   <source>Vehicle</source>
   <translation>Véhicule</translation>
  </message>
  <message>
   <source>Vertical accuracy</source>
   <translation>Exactitude verticale</translation>
  </message>
  <message>
   <source>Verticality</source>
   <translation>Verticalité</translation>
  </message>
  <message>
   <source>Virtual point</source>
   <translation>Point virtuel</translation>
  </message>
  <message>
   <source>Voxel sizes in metres, such as 0 0.5 2. The scale 0 uses the points themselves.</source>
   <translation>Tailles de voxel en mètres, par exemple 0 0.5 2. L’échelle 0 utilise les points eux-mêmes.</translation>
  </message>
  <message>
   <source>VoxelNet Lite</source>
   <translation>VoxelNet Lite</translation>
  </message>
  <message>
   <source>Waiting for the editor</source>
   <translation>En attente de l'éditeur</translation>
  </message>
  <message>
   <source>Water</source>
   <translation>Eau</translation>
  </message>
  <message>
   <source>Water bodies</source>
   <translation>Surfaces en eau</translation>
  </message>
  <message>
   <source>Whole object</source>
   <translation>Objet entier</translation>
  </message>
  <message>
   <source>Width</source>
   <translation>Largeur</translation>
  </message>
  <message>
   <source>Windows</source>
   <translation>Windows</translation>
  </message>
  <message>
   <source>Windows does not allow the name {path}. Choose another name.</source>
   <translation>Windows n'autorise pas le nom {path}. Choisissez un autre nom.</translation>
  </message>
  <message>
   <source>Wire</source>
   <translation>Câble</translation>
  </message>
  <message>
   <source>Wire classes</source>
   <translation>Classes de câbles</translation>
  </message>
  <message>
   <source>Wire connector</source>
   <translation>Connecteur de câble</translation>
  </message>
  <message>
   <source>Wire guard</source>
   <translation>Câble de garde</translation>
  </message>
  <message>
   <source>Without height above ground and returns as inputs</source>
   <translation>Sans la hauteur au-dessus du sol ni les retours en entrée</translation>
  </message>
  <message>
   <source>Writes Cloud Optimized GeoTIFFs on one grid, with no data outside the survey. The terrain model follows the ground points and leaves out bridges. In it, lakes are level and rivers fall downstream. The terrain and canopy height models need ground points, which Classify ground assigns.</source>
   <translation>Écrit des Cloud Optimized GeoTIFF sur une même grille, sans données hors du levé. Le modèle de terrain suit les points de sol et exclut les ponts. Les lacs y sont horizontaux et les cours d'eau descendent vers l'aval. Les modèles de terrain et de hauteur de canopée nécessitent des points de sol, que Classer le sol attribue.</translation>
  </message>
  <message>
   <source>Writing</source>
   <translation>Écriture</translation>
  </message>
  <message>
   <source>Writing edits of {name}</source>
   <translation>Écriture des modifications de {name}</translation>
  </message>
  <message>
   <source>Yes</source>
   <translation>Oui</translation>
  </message>
  <message>
   <source>`change` is 'listed', but `classes` is empty.</source>
   <translation>`change` vaut 'listed', mais `classes` est vide.</translation>
  </message>
  <message>
   <source>`classes` is set, but `change` is '{change}'. Set only one of them.</source>
   <translation>`classes` est défini, mais `change` vaut '{change}'. N’en définissez qu’un seul.</translation>
  </message>
  <message>
   <source>`code` {code} means {name}. Choose another code, such as 64.</source>
   <translation>`code` {code} signifie {name}. Choisissez un autre code, par exemple 64.</translation>
  </message>
  <message>
   <source>`columns` names the column '{name}' twice.</source>
   <translation>`columns` nomme deux fois la colonne « {name} ».</translation>
  </message>
  <message>
   <source>`medium` must be less than `high`, got {medium:g} m and {high:g} m.</source>
   <translation>`medium` doit être inférieur à `high` ; valeurs reçues : {medium:g} m et {high:g} m.</translation>
  </message>
  <message>
   <source>`name` must contain a letter or a digit, got '{name}'.</source>
   <translation>`name` doit contenir une lettre ou un chiffre ; valeur reçue : « {name} ».</translation>
  </message>
  <message>
   <source>`only_added` is set, but the model has no added class. Select a model from Add class.</source>
   <translation>`only_added` est activé, mais le modèle n'a aucune classe ajoutée. Choisissez un modèle issu d'Ajouter une classe.</translation>
  </message>
  <message>
   <source>a file name that ends in .{endings}</source>
   <translation>un nom de fichier qui se termine par .{endings}</translation>
  </message>
  <message>
   <source>a list with one name per class code</source>
   <translation>une liste avec un seul nom par code de classe</translation>
  </message>
  <message>
   <source>a point cloud</source>
   <translation>un nuage de points</translation>
  </message>
  <message>
   <source>a single file</source>
   <translation>un seul fichier</translation>
  </message>
  <message>
   <source>a vector layer</source>
   <translation>une couche vectorielle</translation>
  </message>
  <message>
   <source>an integer between {minimum} and {maximum}</source>
   <translation>un entier entre {minimum} et {maximum}</translation>
  </message>
  <message>
   <source>between {minimum} and {maximum}</source>
   <translation>entre {minimum} et {maximum}</translation>
  </message>
  <message>
   <source>four numbers: west, south, east, north; or xmin,xmax,ymin,ymax [CRS]</source>
   <translation>quatre nombres : ouest, sud, est, nord ; ou xmin,xmax,ymin,ymax [SCR]</translation>
  </message>
  <message>
   <source>ground-aware: ground from its own ground-fcn</source>
   <translation>ground-aware : sol issu de son propre ground-fcn</translation>
  </message>
  <message>
   <source>ground-aware: ground from the ground filter</source>
   <translation>ground-aware : sol issu du filtre de sol</translation>
  </message>
  <message>
   <source>ground-aware: without ground-aware attention</source>
   <translation>ground-aware : sans attention guidée par le sol</translation>
  </message>
  <message>
   <source>image-baseline: cube map, for terrestrial scans</source>
   <translation>image-baseline : carte cubique, pour les scans terrestres</translation>
  </message>
  <message>
   <source>image-baseline: from above, for airborne data</source>
   <translation>image-baseline : vue de dessus, pour les données aéroportées</translation>
  </message>
  <message>
   <source>in held-out squares of {size:g} m of the training point clouds</source>
   <translation>dans des carrés de {size:g} m exclus de l’entraînement</translation>
  </message>
  <message>
   <source>m</source>
   <translation>m</translation>
  </message>
  <message>
   <source>macOS</source>
   <translation>macOS</translation>
  </message>
  <message>
   <source>msg-transformer: concatenation instead of the transformer</source>
   <translation>msg-transformer : concaténation au lieu du transformeur</translation>
  </message>
  <message>
   <source>msg-transformer: deeper head</source>
   <translation>msg-transformer : tête plus profonde</translation>
  </message>
  <message>
   <source>of the validation point cloud</source>
   <translation>du nuage de points de validation</translation>
  </message>
  <message>
   <source>one of {options}</source>
   <translation>une valeur parmi {options}</translation>
  </message>
  <message>
   <source>rules such as 64=Solar panel; 65=Fence</source>
   <translation>des règles telles que 64=Panneau solaire; 65=Clôture</translation>
  </message>
  <message>
   <source>this torch was built without CUDA. Run Set up to install one with it.</source>
   <translation>ce torch a été compilé sans CUDA. Lancez Installer pour en obtenir un qui l’inclut.</translation>
  </message>
  <message>
   <source>up to 12 space-separated numbers, such as 0.5 2</source>
   <translation>jusqu’à 12 nombres séparés par des espaces, par exemple 0.5 2</translation>
  </message>
  <message>
   <source>{card} has compute capability {capability}, and PyTorch needs {minimum} or later.</source>
   <translation>{card} a une capacité de calcul de {capability}, et PyTorch nécessite au moins {minimum}.</translation>
  </message>
  <message>
   <source>{code} User-defined class</source>
   <translation>{code} Classe définie par l’utilisateur</translation>
  </message>
  <message>
   <source>{count:,} edited points of {view} match no point of its source files. No file was changed, and the edits remain in that copy.</source>
   <translation>{count:,} points modifiés de {view} ne correspondent à aucun point de ses fichiers sources. Aucun fichier n’a été modifié, et les modifications restent dans cette copie.</translation>
  </message>
  <message>
   <source>{count:,} of {total:,} done</source>
   <translation>{count:,} sur {total:,} terminés</translation>
  </message>
  <message>
   <source>{count:,} output tiles are missing or were modified during the run, such as {path}. The VPC is not written. Run the job again.</source>
   <translation>{count:,} dalles de sortie sont absentes ou ont été modifiées pendant l’exécution, par exemple {path}. Le VPC n’est pas écrit. Relancez le traitement.</translation>
  </message>
  <message>
   <source>{count:,} points</source>
   <translation>{count:,} points</translation>
  </message>
  <message>
   <source>{count:,} points are not scored: their classes ({codes}) were carried through, not predicted.</source>
   <translation>{count:,} points ne sont pas évalués : leurs classes ({codes}) ont été reprises, non prédites.</translation>
  </message>
  <message>
   <source>{count:,} points are too many for one LAS file. Write a VPC.</source>
   <translation>{count:,} points, c’est trop pour un seul fichier LAS. Écrivez un VPC.</translation>
  </message>
  <message>
   <source>{count:,} points have partial labels.</source>
   <translation>{count:,} points ont des étiquettes partielles.</translation>
  </message>
  <message>
   <source>{count:,} tiles are finished already, and are skipped.</source>
   <translation>{count:,} dalles sont déjà terminées, et sont ignorées.</translation>
  </message>
  <message>
   <source>{count:,} tiles failed. The others are in {directory}, and a new run skips them. {cause}</source>
   <translation>{count:,} dalles ont échoué. Les autres sont dans {directory}, et une nouvelle exécution les ignore. {cause}</translation>
  </message>
  <message>
   <source>{count:,} tiles failed. With these settings, a new run processes every tile again. {cause}</source>
   <translation>{count:,} dalles ont échoué. Avec ces paramètres, une nouvelle exécution traite de nouveau toutes les dalles. {cause}</translation>
  </message>
  <message>
   <source>{count} of {total} marks select no point, and are ignored.</source>
   <translation>{count} marques sur {total} ne sélectionnent aucun point et sont ignorées.</translation>
  </message>
  <message>
   <source>{crs} is geocentric, so Z is not an elevation. Reproject the point cloud first.</source>
   <translation>{crs} est géocentrique ; son Z n’est donc pas vertical. Reprojetez d’abord le nuage.</translation>
  </message>
  <message>
   <source>{edited} has manual edits, and {other} has some of the same points. Move one out of the directory.</source>
   <translation>{edited} contient des modifications manuelles, et {other} contient certains des mêmes points. Déplacez l'un des deux hors du répertoire.</translation>
  </message>
  <message>
   <source>{first} and {second} differ in their attributes or height unit. Write a VPC instead.</source>
   <translation>{first} et {second} diffèrent par leurs attributs ou leur unité de hauteur. Écrivez plutôt un VPC.</translation>
  </message>
  <message>
   <source>{first} is in {first_crs}, but {second} is in {second_crs}. Process each CRS separately.</source>
   <translation>{first} est en {first_crs}, mais {second} est en {second_crs}. Traitez chaque système de coordonnées séparément.</translation>
  </message>
  <message>
   <source>{folder} has no wheel of uv {version} for this computer. Build the offline bundle for this platform, with this version of Semseg.</source>
   <translation>{folder} ne contient pas de wheel de uv {version} pour cet ordinateur. Créez le paquet hors ligne pour cette plateforme, avec cette version de Semseg.</translation>
  </message>
  <message>
   <source>{folder} has wheels of another bundle, such as {name}. Choose an empty folder.</source>
   <translation>{folder} contient des wheels d’un autre paquet, comme {name}. Choisissez un dossier vide.</translation>
  </message>
  <message>
   <source>{format} files ({patterns})</source>
   <translation>Fichiers {format} ({patterns})</translation>
  </message>
  <message>
   <source>{hours:,.1f} h</source>
   <translation>{hours:,.1f} h</translation>
  </message>
  <message>
   <source>{label}: `{name}` is missing.</source>
   <translation>{label} : `{name}` est manquant.</translation>
  </message>
  <message>
   <source>{label}: `{name}` must be {expected}, got {value}.</source>
   <translation>{label} : `{name}` doit être {expected} ; valeur reçue : {value}.</translation>
  </message>
  <message>
   <source>{label}: the order of the numbers in '{value}' is ambiguous. Give west, south, east, north; or xmin,xmax,ymin,ymax [CRS], with [] for the point cloud's CRS.</source>
   <translation>{label} : l’ordre des nombres dans « {value} » est ambigu. Indiquez ouest, sud, est, nord ; ou xmin,xmax,ymin,ymax [SCR], avec [] pour le SCR du nuage de points.</translation>
  </message>
  <message>
   <source>{label}: there is no file {path}.</source>
   <translation>{label} : le fichier {path} n’existe pas.</translation>
  </message>
  <message>
   <source>{minutes:.0f} min</source>
   <translation>{minutes:.0f} min</translation>
  </message>
  <message>
   <source>{name} has unsaved edits from an earlier session.</source>
   <translation>{name} a des modifications non enregistrées d'une session précédente.</translation>
  </message>
  <message>
   <source>{name} has unsaved edits of {count:,} points.</source>
   <translation>{name} a des modifications non enregistrées sur {count:,} points.</translation>
  </message>
  <message>
   <source>{name} leaves out isolated points that lie far from the survey.</source>
   <translation>{name} exclut les points isolés situés loin du levé.</translation>
  </message>
  <message>
   <source>{option} ({download} GB to download, {disk} GB on disk)</source>
   <translation>{option} ({download} Go à télécharger, {disk} Go sur disque)</translation>
  </message>
  <message>
   <source>{pair}: {count:,} points, {share:.1%} of the class</source>
   <translation>{pair} : {count:,} points, {share:.1%} de la classe</translation>
  </message>
  <message>
   <source>{path} already has the class codes of the preset {name}. Use its source point cloud.</source>
   <translation>{path} a déjà les codes de classe du préréglage {name}. Utilisez son nuage de points d'origine.</translation>
  </message>
  <message>
   <source>{path} cannot be checked for other layers: {cause}. Close it, or choose another name.</source>
   <translation>Impossible de vérifier si {path} contient d'autres couches : {cause}. Fermez-le, ou choisissez un autre nom.</translation>
  </message>
  <message>
   <source>{path} contains no feature of the type {kind}.</source>
   <translation>{path} ne contient aucune entité de type {kind}.</translation>
  </message>
  <message>
   <source>{path} contains no points.</source>
   <translation>{path} ne contient aucun point.</translation>
  </message>
  <message>
   <source>{path} does not have one label for each point.</source>
   <translation>{path} n’a pas une étiquette pour chaque point.</translation>
  </message>
  <message>
   <source>{path} exceeds the limit of 1 GB for a model file.</source>
   <translation>{path} dépasse la limite de 1 Go d’un fichier de modèle.</translation>
  </message>
  <message>
   <source>{path} has a coordinate that is not a finite number.</source>
   <translation>{path} contient une coordonnée qui n’est pas un nombre fini.</translation>
  </message>
  <message>
   <source>{path} has a row with more than {count} values.</source>
   <translation>{path} contient une ligne de plus de {count} valeurs.</translation>
  </message>
  <message>
   <source>{path} has a vertex without a Z coordinate.</source>
   <translation>{path} contient un sommet sans coordonnée Z.</translation>
  </message>
  <message>
   <source>{path} has coordinates that are impossible in its coordinate system.</source>
   <translation>{path} a des coordonnées impossibles dans son système de coordonnées.</translation>
  </message>
  <message>
   <source>{path} has model format {version}, from a newer Semseg. Update the plugin.</source>
   <translation>{path} est au format de modèle {version}, d’un Semseg plus récent. Mettez l’extension à jour.</translation>
  </message>
  <message>
   <source>{path} has more than {count:,} rows.</source>
   <translation>{path} a plus de {count:,} lignes.</translation>
  </message>
  <message>
   <source>{path} has no confidence. Classify it with 'Add confidence' ticked.</source>
   <translation>{path} n’a pas de confiance. Classez-le en cochant « Ajouter la confiance ».</translation>
  </message>
  <message>
   <source>{path} has no coordinate system, and its coordinates are implausible as metres. Set the layer's CRS, or give it with --crs. For local millimetres, that is {example}</source>
   <translation>{path} n’a pas de système de coordonnées, et ses coordonnées ne sont pas plausibles en mètres. Définissez le SCR de la couche, ou indiquez-le avec --crs. Pour des millimètres locaux, il s’agit de {example}</translation>
  </message>
  <message>
   <source>{path} has no coordinate system, and its coordinates look like degrees. Set the layer's CRS, or give it with --crs, such as EPSG:4326.</source>
   <translation>{path} n’a pas de système de coordonnées, et ses coordonnées ressemblent à des degrés. Définissez le SCR de la couche, ou indiquez-le avec --crs, par exemple EPSG:4326.</translation>
  </message>
  <message>
   <source>{path} has no layer '{name}'. Its layers: {names}.</source>
   <translation>{path} n’a pas de couche « {name} ». Ses couches : {names}.</translation>
  </message>
  <message>
   <source>{path} has no point in the classes to learn.</source>
   <translation>{path} n’a aucun point dans les classes à apprendre.</translation>
  </message>
  <message>
   <source>{path} has no points.</source>
   <translation>{path} ne contient aucun point.</translation>
  </message>
  <message>
   <source>{path} has no rows of three or more numbers.</source>
   <translation>{path} n’a aucune ligne d’au moins trois nombres.</translation>
  </message>
  <message>
   <source>{path} has other layers, which would be lost: {names}. Choose another name.</source>
   <translation>{path} contient d’autres couches, qui seraient perdues : {names}. Choisissez un autre nom.</translation>
  </message>
  <message>
   <source>{path} has several layers of the type {kind}: {names}. Name one, as in "{path}|layername={name}".</source>
   <translation>{path} contient plusieurs couches de type {kind} : {names}. Nommez-en une, comme dans "{path}|layername={name}".</translation>
  </message>
  <message>
   <source>{path} has waveforms, which cannot be merged. Write a VPC instead.</source>
   <translation>{path} contient des formes d’onde, qui ne peuvent pas être fusionnées. Écrivez plutôt un VPC.</translation>
  </message>
  <message>
   <source>{path} has {count} columns whose roles are unknown. Name them all with `columns`, such as: --columns "x y z class".</source>
   <translation>{path} contient {count} colonnes dont le rôle est inconnu. Nommez-les toutes avec `columns`, par exemple : --columns "x y z class".</translation>
  </message>
  <message>
   <source>{path} is a forest, but this tool requires a network.</source>
   <translation>{path} est une forêt, et cet outil attend un réseau.</translation>
  </message>
  <message>
   <source>{path} is a network, but this tool requires a forest.</source>
   <translation>{path} est un réseau, et cet outil attend une forêt.</translation>
  </message>
  <message>
   <source>{path} is being edited. Close it, or choose another name.</source>
   <translation>{path} est en cours de modification. Fermez-le ou choisissez un autre nom.</translation>
  </message>
  <message>
   <source>{path} is corrupt or incomplete: {cause}. Copy the offline bundle again.</source>
   <translation>{path} est corrompu ou incomplet : {cause}. Copiez à nouveau le paquet hors ligne.</translation>
  </message>
  <message>
   <source>{path} is damaged: LAZ chunk {number} of {count} is corrupt.</source>
   <translation>{path} est endommagé : le bloc LAZ {number} sur {count} est corrompu.</translation>
  </message>
  <message>
   <source>{path} is damaged: its checksum does not match. Copy it again from its source.</source>
   <translation>{path} est endommagé : sa somme de contrôle ne correspond pas. Recopiez-le depuis sa source.</translation>
  </message>
  <message>
   <source>{path} is not UTF-8 text or PLY. Save it as UTF-8.</source>
   <translation>{path} n’est ni du texte UTF-8 ni un PLY. Enregistrez-le en UTF-8.</translation>
  </message>
  <message>
   <source>{path} is not a LAS or LAZ file. Import point cloud converts text and PLY.</source>
   <translation>{path} n’est pas un fichier LAS ou LAZ. Importer un nuage de points convertit le texte et le PLY.</translation>
  </message>
  <message>
   <source>{path} is not a Semseg model, or is damaged ({cause}).</source>
   <translation>{path} n’est pas un modèle Semseg, ou est endommagé ({cause}).</translation>
  </message>
  <message>
   <source>{path} is not a ground-fcn. Use it in Classify with network.</source>
   <translation>{path} n’est pas un ground-fcn. Utilisez-le dans Classer avec un réseau.</translation>
  </message>
  <message>
   <source>{path} is not a valid model or JSON file of Evaluate.</source>
   <translation>{path} n’est ni un modèle valide ni le fichier JSON d’Évaluer.</translation>
  </message>
  <message>
   <source>{path} is open in another program, so it cannot be replaced. Remove its layer from QGIS, close the file elsewhere, or choose another name.</source>
   <translation>{path} est ouvert dans un autre programme et ne peut pas être remplacé. Retirez sa couche de QGIS, fermez le fichier ailleurs ou choisissez un autre nom.</translation>
  </message>
  <message>
   <source>{path} is open in the editor of another QGIS window.</source>
   <translation>{path} est ouvert dans l'éditeur d'une autre fenêtre QGIS.</translation>
  </message>
  <message>
   <source>{path} is read without its unsaved edits. Open it in the editor to save or discard them.</source>
   <translation>{path} est lu sans ses modifications non enregistrées. Ouvrez-le dans l’éditeur pour les enregistrer ou les abandonner.</translation>
  </message>
  <message>
   <source>{path} is truncated or damaged: its header declares {count:,} points, but it contains {actual:,}.</source>
   <translation>{path} est tronqué ou endommagé : son en-tête déclare {count:,} points, mais il en contient {actual:,}.</translation>
  </message>
  <message>
   <source>{path} is truncated or damaged: its header does not match its contents.</source>
   <translation>{path} est tronqué ou endommagé : son en-tête ne correspond pas à son contenu.</translation>
  </message>
  <message>
   <source>{path} is truncated or damaged: {cause}.</source>
   <translation>{path} est tronqué ou endommagé : {cause}.</translation>
  </message>
  <message>
   <source>{path} must list at least one tile, and no other virtual point cloud.</source>
   <translation>{path} doit lister au moins une dalle, et aucun autre nuage de points virtuel.</translation>
  </message>
  <message>
   <source>{path} was compressed by LASzip 1, which is not supported. Rewrite it with PDAL.</source>
   <translation>{path} a été compressé par LASzip 1, qui n’est pas pris en charge. Réécrivez-le avec PDAL.</translation>
  </message>
  <message>
   <source>{path} was replaced by a different point cloud.</source>
   <translation>{path} a été remplacé par un autre nuage de points.</translation>
  </message>
  <message>
   <source>{path} was replaced or deleted after the layer's copy was made, so the edits were not written to it. They remain in {view}, which tools now read for this layer.</source>
   <translation>{path} a été remplacé ou supprimé après la création de la copie de la couche ; les modifications n’y ont donc pas été écrites. Elles restent dans {view}, que les outils lisent désormais pour cette couche.</translation>
  </message>
  <message>
   <source>{path} was written, but QGIS may not display it correctly: {cause}</source>
   <translation>{path} a été écrit, mais QGIS risque de ne pas l’afficher correctement : {cause}</translation>
  </message>
  <message>
   <source>{program} could not be started: {cause}</source>
   <translation>{program} n’a pas pu être lancé : {cause}</translation>
  </message>
  <message>
   <source>{reference} classified as {predicted}</source>
   <translation>{reference} classé comme {predicted}</translation>
  </message>
  <message>
   <source>{seconds:.0f} s</source>
   <translation>{seconds:.0f} s</translation>
  </message>
  <message>
   <source>{task} failed: {cause}</source>
   <translation>Échec de la tâche « {task} » : {cause}</translation>
  </message>
  <message>
   <source>{tool} has no parameter '{name}'.</source>
   <translation>{tool} n’a pas de paramètre « {name} ».</translation>
  </message>
 </context>
</TS>
